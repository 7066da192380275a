import { sum } from 'd3';
import { withRoom } from '../../bytes/arrays.ts';
import { ALL_TIME } from '../../trace/spans.ts';
import { NO_RANGE, type Trace } from '../../trace/types.ts';
import { ACTIVITIES, type Activity, activityOf } from '../kinds.ts';
import { type GroupId, type NameGroups, nameGroupsOf } from '../names/groups.ts';
import type { NameScope } from '../names/totals.ts';
import type { Work } from '../pacing.ts';
import { lastResult } from '../remembered.ts';
import { clippedNs, type Stretch, STRETCH_ROWS, stretchesIn, tracksIn } from '../scope.ts';
import { fillSelfTimes } from '../self-time.ts';

export type NodeId = number;

const COLUMNS = [
  'parent',
  'group',
  'count',
  'totalNs',
  'selfNs',
  'longest',
  'lastChild',
  'earlierSibling',
  'earlierInBucket',
] as const;

/**
 * Ranges merged by the names of their ancestors, with their times clipped to the scope. A parent comes
 * before its children. Node 0 stands for none, and the next are the roots: one for each activity.
 */
export class CallTree {
  size = ACTIVITIES.length + 1;
  parent = new Uint32Array(8);
  group = new Uint32Array(8);
  count = new Uint32Array(8);
  totalNs = new Float64Array(8);
  selfNs = new Float64Array(8);
  longest = new Uint32Array(8);
  lastChild = new Uint32Array(8);
  earlierSibling = new Uint32Array(8);
  readonly groups: NameGroups;
  /** Finds a node by its parent and group. It is sized for the ranges, so it never stops to grow. */
  private readonly lastInBucket: Uint32Array;
  private earlierInBucket = new Uint32Array(8);

  constructor(
    private readonly trace: Trace,
    private readonly scope: NameScope,
  ) {
    this.groups = nameGroupsOf(trace, scope.groupsCounters);
    const rowCount = sum(tracksIn(trace, scope), (track) => track.rowCount);
    this.lastInBucket = new Uint32Array(2 ** Math.ceil(Math.log2(rowCount + 1)));
  }

  rootOf(activity: Activity): NodeId {
    return ACTIVITIES.indexOf(activity) + 1;
  }

  isRoot(node: NodeId): boolean {
    return node <= ACTIVITIES.length;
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
      const room = this.size + stretch.end - stretch.first;
      if (room > this.parent.length) yield* this.makeRoom(room);
      this.add(stretch, groupIds, selfNs, rootOfStyle, nodeOfRow);
      yield;
    }
    return this;
  }

  private *makeRoom(size: number): Work<void> {
    for (const column of COLUMNS) {
      Object.assign(this, { [column]: withRoom(this[column], size) });
      yield;
    }
  }

  private childOf(above: NodeId, group: GroupId): NodeId {
    const { parent, lastInBucket, earlierInBucket } = this;
    const hash = Math.imul(above, 0x9e3779b1);
    const bucket = ((hash ^ (hash >>> 15)) + group) & (lastInBucket.length - 1);
    for (let node = lastInBucket[bucket]; node !== 0; node = earlierInBucket[node])
      if (parent[node] === above && this.group[node] === group) return node;
    const node = this.size++;
    parent[node] = above;
    this.group[node] = group;
    earlierInBucket[node] = lastInBucket[bucket];
    this.earlierSibling[node] = this.lastChild[above];
    return (lastInBucket[bucket] = this.lastChild[above] = node);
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
      const node = (nodeOfRow[range - firstRow] = this.childOf(above, groupIds[range - first]));
      if (this.count[node]++ === 0 || durNs[range] > durNs[this.longest[node]]) this.longest[node] = range;
      this.totalNs[node] += clippedNs(startNs[range], durNs[range], within);
      this.selfNs[node] += selfNs[range - first];
    }
  }
}

export const callTreeOf = lastResult((trace, scope: NameScope) => new CallTree(trace, scope).grow());
