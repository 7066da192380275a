import { sum } from 'd3';
import type { Trace } from '../../trace/types.ts';
import { ACTIVITIES, type Activity } from '../kinds.ts';
import type { NameScope } from '../names/totals.ts';
import type { Work } from '../pacing.ts';
import type { Paint, Paints } from '../paint.ts';
import {
  type Branch,
  type BranchFacts,
  branchesOf,
  callees,
  callers,
  type Credits,
  factsOf,
  ownCredits,
} from './branches.ts';
import { type CallTree, callTreeOf, type NodeId } from './call-tree.ts';

/** Narrower bars, and those past this many, are left to a closer look. */
const MIN_SHARE = 0.001;
const MAX_BARS = 2500;

export interface FlameRequest {
  readonly scope: NameScope;
  /** The first that has any ranges, if absent. */
  readonly activity?: Activity;
  readonly isBottomUp?: boolean;
  /** The keys of the names that lead to the bar that is to fill the width. */
  readonly focus?: readonly string[];
}

export interface FlameBar extends BranchFacts {
  readonly paint: Paint;
  readonly depth: number;
  /** Its place in the list, or -1. */
  readonly parent: number;
  /** As shares of the width. */
  readonly left: number;
  readonly width: number;
}

export interface FlameGraph {
  readonly activities: readonly Activity[];
  readonly activity?: Activity;
  readonly totalNs: number;
  /** Level by level. */
  readonly bars: readonly FlameBar[];
}

function selfCredits(tree: CallTree, root: NodeId): Credits {
  const isBelow = new Uint8Array(tree.size);
  isBelow[root] = 1;
  const nodes: NodeId[] = [];
  for (let node = root + 1; node < tree.size; node++) {
    if (!isBelow[tree.parent[node]]) continue;
    isBelow[node] = 1;
    if (tree.selfNs[node] > 0) nodes.push(node);
  }
  return ownCredits(nodes, tree.selfNs);
}

const timeOf = (branches: readonly Branch[]) => sum(branches, ({ timeNs }) => timeNs);

export function* flameGraphOf(trace: Trace, paints: Paints, request: FlameRequest): Work<FlameGraph> {
  const tree = yield* callTreeOf(trace, request.scope);
  const activities = ACTIVITIES.filter((one) => tree.childrenOf(tree.rootOf(one)).length > 0);
  const activity = activities.find((one) => one === request.activity) ?? activities.at(0);
  if (!activity) return { activities, totalNs: 0, bars: [] };
  const root = tree.rootOf(activity);
  const top = request.isBottomUp
    ? branchesOf(tree, selfCredits(tree, root))
    : callees(tree, ownCredits([root], tree.totalNs));
  const further = request.isBottomUp ? callers : callees;

  const bars: FlameBar[] = [];
  const open = [
    { branches: top, parent: -1, depth: 0, left: 0, width: 1, wholeNs: timeOf(top), isOnPath: true },
  ];
  for (const { branches, parent, depth, left, width, wholeNs, isOnPath } of open) {
    const wanted = isOnPath ? request.focus?.[depth] : undefined;
    const focused =
      wanted === undefined ? undefined : branches.find(({ group }) => tree.groups.keyOf(group) === wanted);
    // Children that overlap can add up to more than their parent.
    const scale = width / (focused?.timeNs ?? Math.max(wholeNs, timeOf(branches)));
    let at = left;
    for (const branch of focused ? [focused] : branches) {
      const share = branch.timeNs * scale;
      if (!(share >= MIN_SHARE) || bars.length >= MAX_BARS + (request.focus?.length ?? 0)) break;
      const credits = branch.credits();
      const facts = factsOf(trace, tree, branch, credits);
      const place = { left: at, width: share };
      open.push({
        ...place,
        branches: further(tree, credits),
        parent:
          bars.push({
            ...facts,
            ...place,
            paint: paints.of(trace.ranges.label[facts.longest]),
            depth,
            parent,
          }) - 1,
        depth: depth + 1,
        wholeNs: branch.timeNs,
        isOnPath: focused !== undefined,
      });
      at += share;
      yield;
    }
  }
  return { activities, activity, totalNs: timeOf(top), bars };
}
