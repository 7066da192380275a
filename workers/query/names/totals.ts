import { withRoom } from '../../bytes/arrays.ts';
import type { RangeIndex, TimeSpan, Trace } from '../../trace/types.ts';
import type { Work } from '../pacing.ts';
import { type Scope, type Stretch, STRETCH_ROWS, stretchesIn } from '../scope.ts';
import { fillSelfTimes } from '../self-time.ts';
import { type GroupId, type NameGroups, nameGroupsOf } from './groups.ts';

/** A group's figures lie together, in one cache line. */
const [COUNT, TOTAL, SELF, MIN, MAX, SLOWEST, TRACKS, LAST_TRACK, STRIDE] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const PLACES = { count: COUNT, totalNs: TOTAL, selfNs: SELF, minNs: MIN, maxNs: MAX } as const;

export interface NameScope extends Scope {
  readonly groupsCounters?: boolean;
}

export interface Totals extends Readonly<Record<keyof typeof PLACES, number>> {
  readonly slowest: RangeIndex;
  readonly trackCount: number;
}

/** Time by name. Each range counts whole. */
export class NameTotals {
  private figures = new Float64Array();
  private readonly groupIds = new Uint32Array(STRETCH_ROWS);
  private readonly selfNs = new Float64Array(STRETCH_ROWS);

  constructor(
    private readonly trace: Trace,
    readonly groups: NameGroups,
  ) {}

  /** Self times count only as far as they lie within `selfWithin`. */
  *add(scope: Scope, selfWithin?: TimeSpan): Work<this> {
    for (const stretch of stretchesIn(this.trace, scope)) {
      this.groups.fill(stretch, this.groupIds);
      fillSelfTimes(this.trace, stretch, this.selfNs, selfWithin);
      this.figures = withRoom(this.figures, this.groups.names.length * STRIDE);
      this.addStretch(stretch);
      yield;
    }
    return this;
  }

  /** The groups that have ranges. */
  present(): GroupId[] {
    const groups: GroupId[] = [];
    for (let at = 0; at < this.figures.length; at += STRIDE)
      if (this.figures[at + COUNT] > 0) groups.push(at / STRIDE);
    return groups;
  }

  figure(group: GroupId, figure: keyof typeof PLACES): number {
    return this.figures[group * STRIDE + PLACES[figure]] ?? 0;
  }

  of(group: GroupId): Totals {
    const [count, totalNs, selfNs, minNs, maxNs, slowest, trackCount] = this.figures.subarray(group * STRIDE);
    return { count, totalNs, selfNs, minNs, maxNs, slowest, trackCount };
  }

  private addStretch({ track: { id: track }, first, end }: Stretch): void {
    const { figures, groupIds, selfNs } = this;
    const { durNs } = this.trace.ranges;
    for (let range = first; range < end; range++) {
      const at = groupIds[range - first] * STRIDE;
      const duration = durNs[range];
      const isFirst = figures[at + COUNT]++ === 0;
      figures[at + TOTAL] += duration;
      figures[at + SELF] += selfNs[range - first];
      if (isFirst || duration < figures[at + MIN]) figures[at + MIN] = duration;
      if (isFirst || duration > figures[at + MAX]) {
        figures[at + MAX] = duration;
        figures[at + SLOWEST] = range;
      }
      if (isFirst || figures[at + LAST_TRACK] !== track) {
        figures[at + LAST_TRACK] = track;
        figures[at + TRACKS]++;
      }
    }
  }
}

export function totalsByName(trace: Trace, scope: NameScope): Work<NameTotals> {
  return new NameTotals(trace, nameGroupsOf(trace, scope.groupsCounters)).add(scope);
}
