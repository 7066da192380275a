// Walks a call tree from callers to callees, or back.
import { joined, orderByKey, picked } from '../../bytes/arrays.ts';
import type { RangeIndex, Trace } from '../../trace/types.ts';
import type { GroupId, ShownName } from '../names/groups.ts';
import type { CallTree, NodeId } from './call-tree.ts';

/** Times credited to nodes: their own or, on the way up, those of the descendants in `from`. */
export interface Credits {
  readonly nodes: Uint32Array;
  readonly from: Uint32Array;
  /** By node in `from`: the tree's totals, or its self times. */
  readonly timesNs: Float64Array;
}

/** The credits of one name at one place in a graph. */
export interface Branch {
  readonly group: GroupId;
  readonly timeNs: number;
  credits(): Credits;
}

export interface BranchFacts extends ShownName {
  readonly timeNs: number;
  readonly count: number;
  readonly longest: RangeIndex;
}

export function ownCredits(nodes: Uint32Array | readonly NodeId[], timesNs: Float64Array): Credits {
  const own = Uint32Array.from(nodes);
  return { nodes: own, from: own, timesNs };
}

/** Largest first. */
export function branchesOf(tree: CallTree, { nodes, from, timesNs }: Credits): Branch[] {
  const placeOfGroup = new Map<GroupId, number>();
  const places = new Uint32Array(nodes.length);
  const sumsNs: number[] = [];
  for (let i = 0; i < nodes.length; i++) {
    const group = tree.group[nodes[i]];
    let place = placeOfGroup.get(group);
    if (place === undefined) placeOfGroup.set(group, (place = sumsNs.push(0) - 1));
    sumsNs[(places[i] = place)] += timesNs[from[i]];
  }
  const { order, offsets } = orderByKey(nodes.length, sumsNs.length, (i) => places[i]);
  function creditsAt(place: number): Credits {
    const own = order.subarray(offsets[place], offsets[place + 1]);
    return { nodes: picked(nodes, own), from: picked(from, own), timesNs };
  }
  return Array.from(placeOfGroup, ([group, place]) => ({
    group,
    timeNs: sumsNs[place],
    credits: () => creditsAt(place),
  })).toSorted((a, b) => b.timeNs - a.timeNs);
}

export function callees(tree: CallTree, { nodes }: Credits): Branch[] {
  return branchesOf(
    tree,
    ownCredits(
      joined(
        Uint32Array,
        Array.from(nodes, (node) => tree.childrenOf(node)),
      ),
      tree.totalNs,
    ),
  );
}

export function callers(tree: CallTree, credits: Credits): Branch[] {
  const [nodes, from] = [new Uint32Array(credits.nodes.length), new Uint32Array(credits.nodes.length)];
  let count = 0;
  for (let i = 0; i < nodes.length; i++) {
    nodes[count] = tree.parent[credits.nodes[i]];
    from[count] = credits.from[i];
    if (!tree.isRoot(nodes[count])) count++;
  }
  return branchesOf(tree, { ...credits, nodes: nodes.subarray(0, count), from: from.subarray(0, count) });
}

/** The count and the longest are those of the ranges whose time it is. */
export function factsOf(
  { ranges: { durNs } }: Trace,
  tree: CallTree,
  { group, timeNs }: Branch,
  { from }: Credits,
): BranchFacts {
  let [count, longest] = [0, tree.longest[from[0]]];
  for (const node of from) {
    count += tree.count[node];
    if (durNs[tree.longest[node]] > durNs[longest]) longest = tree.longest[node];
  }
  return { ...tree.groups.shown(group), timeNs, count, longest };
}
