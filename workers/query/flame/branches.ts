// Walks a call tree from callers to callees, or back.
import { cached } from '../../cached.ts';
import type { RangeIndex, Trace } from '../../trace/types.ts';
import type { GroupId, ShownName } from '../names/groups.ts';
import type { CallTree, NodeId } from './call-tree.ts';

/** Some time, credited to a node: its own or, on the way up, that of the descendant `from`. */
export interface Credit {
  readonly node: NodeId;
  readonly from: NodeId;
  readonly timeNs: number;
}

/** The credits of one name at one place in a graph. */
export interface Branch {
  readonly group: GroupId;
  readonly credits: Credit[];
  timeNs: number;
}

export interface BranchFacts extends ShownName {
  readonly timeNs: number;
  readonly count: number;
  readonly longest: RangeIndex;
}

export function ownCredit(tree: CallTree, node: NodeId): Credit {
  return { node, from: node, timeNs: tree.totalNs[node] };
}

/** Largest first. */
export function branchesOf(tree: CallTree, credits: readonly Credit[]): Branch[] {
  const byGroup = new Map<GroupId, Branch>();
  for (const credit of credits) {
    const group = tree.group[credit.node];
    const branch = cached(byGroup, group, () => ({ group, credits: [], timeNs: 0 }));
    branch.credits.push(credit);
    branch.timeNs += credit.timeNs;
  }
  return [...byGroup.values()].toSorted((a, b) => b.timeNs - a.timeNs);
}

export function callees(tree: CallTree, credits: readonly Credit[]): Branch[] {
  return branchesOf(
    tree,
    credits.flatMap(({ node }) => Array.from(tree.childrenOf(node), (child) => ownCredit(tree, child))),
  );
}

export function callers(tree: CallTree, credits: readonly Credit[]): Branch[] {
  const raised = credits.map(({ node, from, timeNs }) => ({ node: tree.parent[node], from, timeNs }));
  return branchesOf(
    tree,
    raised.filter(({ node }) => !tree.isRoot(node)),
  );
}

/** The count and the longest are those of the ranges whose time it is. */
export function factsOf(
  { ranges: { durNs } }: Trace,
  tree: CallTree,
  { group, credits, timeNs }: Branch,
): BranchFacts {
  let [count, longest] = [0, tree.longest[credits[0].from]];
  for (const { from } of credits) {
    count += tree.count[from];
    if (durNs[tree.longest[from]] > durNs[longest]) longest = tree.longest[from];
  }
  return { ...tree.groups.shown(group), timeNs, count, longest };
}
