import type { Trace } from '../../trace/types.ts';
import type { NameScope } from '../names/totals.ts';
import type { Work } from '../pacing.ts';
import {
  type Branch,
  type BranchFacts,
  branchesOf,
  callees,
  callers,
  type Credit,
  factsOf,
  ownCredit,
} from './branches.ts';
import { callTreeOf } from './call-tree.ts';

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
  const credits: Credit[] = [];
  for (let node = 0; node < tree.size; node++) {
    isInside[node] = isInside[tree.parent[node]];
    if (tree.isRoot(node) || isInside[node] || tree.group[node] !== group) continue;
    isInside[node] = 1;
    credits.push(ownCredit(tree, node));
  }
  if (credits.length === 0) return null;
  const listed = (branches: Branch[]) =>
    branches.slice(0, LISTED).map((branch) => factsOf(trace, tree, branch));
  return {
    ...listed(branchesOf(tree, credits))[0],
    callers: listed(callers(tree, credits)),
    callees: listed(callees(tree, credits)),
  };
}
