// When a device was idle, and what the thread that next gave it work was doing meanwhile.
import { cached } from '../../cached.ts';
import {
  NO_RANGE,
  NO_TRACK,
  type RangeIndex,
  type TimeSpan,
  type Trace,
  type TrackId,
} from '../../trace/types.ts';
import { isAnnotation } from '../kinds.ts';
import { nameGroupsOf } from '../names/groups.ts';
import { largest } from '../order.ts';
import { inSteps, type Work } from '../pacing.ts';
import { clippedNs } from '../scope.ts';
import { shortName } from '../short-name.ts';
import { openOnThread } from './threads.ts';
import { type Ops, threadOf } from './work.ts';

const LISTED = 10;
/** Causes are added up over this many of the longest gaps. */
const EXPLAINED_GAPS = 5000;

/** The shortest range on that thread that covers over half of a gap. */
export interface Meanwhile {
  readonly range: RangeIndex;
  readonly name: string;
  readonly shortName: string;
  readonly thread: string;
  /** The shortest annotation that does, unless that is the range itself. */
  readonly annotation?: string;
}

export interface IdleGap extends TimeSpan {
  readonly meanwhile?: Meanwhile;
}

/** The gaps during one name on one thread, with its counters grouped. It has no name if no range covers them. */
export interface IdleCause {
  readonly name?: string;
  readonly shortName?: string;
  readonly thread: string;
  count: number;
  totalNs: number;
  readonly longest: IdleGap;
}

export interface Idleness {
  readonly gaps: readonly IdleGap[];
  readonly idleCauses: readonly IdleCause[];
}

function meanwhileOf(trace: Trace, gap: TimeSpan, thread: TrackId): Meanwhile | undefined {
  const { ranges, labels, tracks } = trace;
  // Whatever covers over half of the gap covers its middle.
  const halfNs = (gap.endNs - gap.startNs) / 2;
  const covering = openOnThread(trace, thread, gap.startNs + halfNs).filter(
    (open) => clippedNs(ranges.startNs[open], ranges.durNs[open], gap) > halfNs,
  );
  if (covering.length === 0) return undefined;
  const [range] = covering;
  const name = labels.nameOf(ranges.label[range]);
  const annotation = covering.find((open) => isAnnotation(labels.styleOf(ranges.label[open]))) ?? range;
  return {
    range,
    name,
    shortName: shortName(name, labels.styleOf(ranges.label[range]).kind),
    thread: tracks[thread].name,
    annotation: annotation === range ? undefined : labels.nameOf(ranges.label[annotation]),
  };
}

/** By operation: how long the device had been idle when it started. */
function* idleBefore({ ranges: { startNs, durNs } }: Trace, { range }: Ops): Work<Float64Array> {
  const idleNs = new Float64Array(range.length);
  let reachedNs = startNs[range[0]];
  yield* inSteps(range.length, (first, end) => {
    for (let row = first; row < end; row++) {
      idleNs[row] = Math.max(startNs[range[row]] - reachedNs, 0);
      reachedNs = Math.max(reachedNs, startNs[range[row]] + durNs[range[row]]);
    }
  });
  return idleNs;
}

export function* idlenessOf(trace: Trace, ops: Ops): Work<Idleness> {
  const groups = nameGroupsOf(trace, true);
  const idleNs = yield* idleBefore(trace, ops);
  const gaps: IdleGap[] = [];
  const causes = new Map<string, IdleCause>();
  for (const row of yield* largest(idleNs.length, (one) => idleNs[one] || NaN, EXPLAINED_GAPS)) {
    const endNs = trace.ranges.startNs[ops.range[row]];
    const span = { startNs: endNs - idleNs[row], endNs };
    const thread = ops.launch[row] === NO_RANGE ? NO_TRACK : threadOf(trace, ops.launch[row]);
    const gap = { ...span, meanwhile: thread === NO_TRACK ? undefined : meanwhileOf(trace, span, thread) };
    if (gaps.length < LISTED) gaps.push(gap);
    if (thread === NO_TRACK) continue;
    const group = gap.meanwhile && groups.ofRange(gap.meanwhile.range);
    const cause = cached(causes, `${thread} ${group}`, () => {
      const shown = group === undefined ? undefined : groups.shown(group);
      return {
        name: shown?.name,
        shortName: shown?.shortName,
        thread: trace.tracks[thread].name,
        count: 0,
        totalNs: 0,
        longest: gap,
      };
    });
    cause.count++;
    cause.totalNs += idleNs[row];
    yield;
  }
  return {
    gaps,
    idleCauses: [...causes.values()].toSorted((a, b) => b.totalNs - a.totalNs).slice(0, LISTED),
  };
}
