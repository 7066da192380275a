import { joined, lowerBound } from '../../bytes/arrays.ts';
import type { RangeIndex, Trace } from '../../trace/types.ts';
import { largest } from '../order.ts';
import type { Work } from '../pacing.ts';
import { type Scope, stretchesOf, tracksIn } from '../scope.ts';

export const MATCH_ORDERS = ['duration', 'start', 'name', 'track'] as const;

export interface MatchOrder {
  /** The longest come first; in the other orders, the least. */
  readonly by: (typeof MATCH_ORDERS)[number];
  readonly isReversed?: boolean;
}

export interface MatchList {
  readonly first: readonly RangeIndex[];
  /** Of all the matches in the scope. */
  readonly count: number;
  readonly totalNs: number;
}

const byName = new Intl.Collator('en', { numeric: true });

function nameRanks({ labels, ranges }: Trace, matches: Uint32Array): (range: RangeIndex) => number {
  const ranks = new Uint32Array(labels.names.size);
  const nameOf = (range: RangeIndex) => labels.nameIds[ranges.label[range]];
  const named: { name: number; text: string }[] = [];
  for (const range of matches) {
    const name = nameOf(range);
    ranks[name] ||= named.push({ name, text: labels.names.text(name) });
  }
  named.toSorted((a, b) => byName.compare(a.text, b.text)).forEach(({ name }, rank) => (ranks[name] = rank));
  return (range) => ranks[nameOf(range)];
}

function sortKey(trace: Trace, matches: Uint32Array, by: MatchOrder['by']): (range: RangeIndex) => number {
  const { startNs, durNs } = trace.ranges;
  if (by === 'duration') return (range) => -durNs[range];
  if (by === 'start') return (range) => startNs[range];
  return by === 'name' ? nameRanks(trace, matches) : (range) => range;
}

export function* listMatches(
  trace: Trace,
  all: Uint32Array,
  scope: Scope,
  order: MatchOrder,
  most: number,
): Work<MatchList> {
  const parts = tracksIn(trace, scope)
    .flatMap((track) => [...stretchesOf(trace, track, scope.within)])
    .map(({ first, end }) => all.subarray(lowerBound(all, first), lowerBound(all, end)));
  const matches = joined(Uint32Array, parts);
  yield;
  const keyOf = sortKey(trace, matches, order.by);
  const keys = new Float64Array(matches.length);
  let totalNs = 0;
  for (let i = 0; i < matches.length; i++) {
    keys[i] = order.isReversed ? keyOf(matches[i]) : -keyOf(matches[i]);
    totalNs += trace.ranges.durNs[matches[i]];
  }
  yield;
  return { first: largest(keys, most).map((place) => matches[place]), count: matches.length, totalNs };
}
