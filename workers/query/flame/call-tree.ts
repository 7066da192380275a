import { orderByKey, withRoom } from '../../bytes/arrays.ts';
import { ByteTable } from '../../bytes/byte-table.ts';
import { NO_RANGE, type Trace } from '../../trace/types.ts';
import { ACTIVITIES, type Activity, activityOf } from '../kinds.ts';
import { type NameGroups, nameGroupsOf } from '../names/groups.ts';
import type { NameScope } from '../names/totals.ts';
import type { Work } from '../pacing.ts';
import { lastResult } from '../remembered.ts';
import { ALL_TIME, clippedNs, type Stretch, STRETCH_ROWS, stretchesIn } from '../scope.ts';
import { fillSelfTimes } from '../self-time.ts';

export type NodeId = number;

/**
 * Ranges merged by the names of their ancestors, with their times clipped to the scope. A parent comes
 * before its children. Node 0 is unused, and the next are the roots: one for each activity.
 */
export class CallTree {
  parent = new Uint32Array(8);
  group = new Uint32Array(8);
  count = new Float64Array(8);
  totalNs = new Float64Array(8);
  selfNs = new Float64Array(8);
  longest = new Uint32Array(8);
  readonly groups: NameGroups;
  /** A node's id is that of its group, tagged with its parent. */
  private readonly ids = new ByteTable();
  private children?: ReturnType<typeof orderByKey>;

  constructor(
    private readonly trace: Trace,
    private readonly scope: NameScope,
  ) {
    this.groups = nameGroupsOf(trace, scope.groupsCounters);
    ACTIVITIES.forEach((_, i) => this.ids.internNumber(i, 0));
  }

  get size(): number {
    return this.ids.size;
  }

  rootOf(activity: Activity): NodeId {
    return ACTIVITIES.indexOf(activity) + 1;
  }

  isRoot(node: NodeId): boolean {
    return node <= ACTIVITIES.length;
  }

  childrenOf(node: NodeId): Uint32Array {
    const { order, offsets } = (this.children ??= orderByKey(
      this.size,
      this.size,
      (child) => this.parent[child],
    ));
    return order.subarray(offsets[node], offsets[node + 1]);
  }

  *grow(): Work<this> {
    const { trace, scope } = this;
    const [groupIds, selfNs] = [new Uint32Array(STRETCH_ROWS), new Float64Array(STRETCH_ROWS)];
    const rootOfStyle = Uint32Array.from(trace.labels.styles, (style) => this.rootOf(activityOf(style)));
    let nodeOfRow = new Uint32Array();
    for (const stretch of stretchesIn(trace, scope)) {
      this.groups.fill(stretch, groupIds);
      fillSelfTimes(trace, stretch, selfNs, scope.within);
      nodeOfRow = withRoom(nodeOfRow, stretch.track.rowCount);
      this.makeRoom(this.size + stretch.end - stretch.first);
      this.add(stretch, groupIds, selfNs, rootOfStyle, nodeOfRow);
      yield;
    }
    return this;
  }

  private makeRoom(size: number): void {
    for (const column of ['parent', 'group', 'longest'] as const) this[column] = withRoom(this[column], size);
    for (const column of ['count', 'totalNs', 'selfNs'] as const) this[column] = withRoom(this[column], size);
  }

  private add(
    stretch: Stretch,
    groupIds: Uint32Array,
    selfNs: Float64Array,
    rootOfStyle: Uint32Array,
    nodeOfRow: Uint32Array,
  ): void {
    const {
      first,
      end,
      track: { firstRow },
    } = stretch;
    const {
      ranges: { startNs, durNs, parent, label },
      labels: { styleIds },
    } = this.trace;
    const { within = ALL_TIME } = this.scope;
    for (let range = first; range < end; range++) {
      const above =
        parent[range] === NO_RANGE
          ? rootOfStyle[styleIds[label[range]]]
          : nodeOfRow[parent[range] - firstRow];
      const node = (nodeOfRow[range - firstRow] = this.ids.internNumber(groupIds[range - first], above));
      if (this.count[node]++ === 0) {
        this.parent[node] = above;
        this.group[node] = groupIds[range - first];
        this.longest[node] = range;
      } else if (durNs[range] > durNs[this.longest[node]]) {
        this.longest[node] = range;
      }
      this.totalNs[node] += clippedNs(startNs[range], durNs[range], within);
      this.selfNs[node] += selfNs[range - first];
    }
  }
}

export const callTreeOf = lastResult((trace, scope: NameScope) => new CallTree(trace, scope).grow());
