import type { CallTree } from './call-tree.ts';

/** Each stack of names that has self time, outermost name first. */
export function* stacksOf(tree: CallTree): Generator<{ names: string[]; selfNs: number }> {
  for (let node = 0; node < tree.size; node++) {
    if (!(tree.selfNs[node] > 0)) continue;
    const names: string[] = [];
    for (let at = node; !tree.isRoot(at); at = tree.parent[at])
      names.push(tree.groups.nameOf(tree.group[at]).name);
    yield { names: names.toReversed(), selfNs: tree.selfNs[node] };
  }
}
