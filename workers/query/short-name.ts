import type { Kind } from '../trace/types.ts';

const MAX_CHARACTERS = 200;
/** The namespaces before a C++ name, anonymous ones included. */
const NAMESPACES = /(?:(?:\w+|<unnamed>|\(anonymous namespace\))::)+/g;

/** They start at the first bracket that follows the name directly, outside any template arguments. */
function withoutParameters(name: string): string {
  for (let at = 1, depth = 0; at < name.length; at++) {
    if (name[at] === '<') depth++;
    else if (name[at] === '>') depth--;
    else if (name[at] === '(' && depth === 0 && name[at - 1] !== ' ') return name.slice(0, at);
  }
  return name;
}

/** The part of a name worth the room: a kernel without its return type, namespaces and parameters. */
export function shortName(name: string, kind: Kind): string {
  const start = name.slice(0, MAX_CHARACTERS * 2);
  if (kind === 'api') return start.replace(/_v\d{4,}$/, '');
  const short =
    kind === 'kernel' ? withoutParameters(start.replace(/^void /, '').replace(NAMESPACES, '')) : start;
  return short.slice(0, MAX_CHARACTERS).replaceAll(/\s+/g, ' ');
}
