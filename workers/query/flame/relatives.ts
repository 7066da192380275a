import type { Trace } from '../../trace/types.ts';
import type { NameScope } from '../names/totals.ts';
import type { Work } from '../pacing.ts';
import {
  type Branch,
  type BranchFacts,
  branchesOf,
  callees,
  callers,
  factsOf,
  ownCredits,
} from './branches.ts';
import { callTreeOf, type NodeId } from './call-tree.ts';

const LISTED = 50;

/** A name, wherever it is called from. Where it calls itself, the outermost call counts. */
export interface Relatives extends BranchFacts {
  readonly callers: readonly BranchFacts[];
  readonly callees: readonly BranchFacts[];
}

/** Null if no range in the scope has the name with that key. */
export function* relativesOf(trace: Trace, scope: NameScope, key: string): Work<Relatives | null> {
  const tree = yield* callTreeOf(trace, scope);
  const group = tree.groups.withKey(key);
  const isInside = new Uint8Array(tree.size);
  const outermost: NodeId[] = [];
  for (let node = 0; node < tree.size; node++) {
    isInside[node] = isInside[tree.parent[node]];
    if (tree.isRoot(node) || isInside[node] || tree.group[node] !== group) continue;
    isInside[node] = 1;
    outermost.push(node);
  }
  if (outermost.length === 0) return null;
  const credits = ownCredits(outermost, tree.totalNs);
  const listed = (branches: Branch[]) =>
    branches.slice(0, LISTED).map((branch) => factsOf(trace, tree, branch, branch.credits()));
  return {
    ...listed(branchesOf(tree, credits))[0],
    callers: listed(callers(tree, credits)),
    callees: listed(callees(tree, credits)),
  };
}
