// Finds the calls on different ranks that are one collective. Captures start at different times and may be
// thinned, so counting would not do: the calls of one collective are open together, and end nearly together.
import { cached } from '../../cached.ts';
import { ALL_TIME } from '../../trace/spans.ts';
import type { RangeIndex, TimeSpan, Trace } from '../../trace/types.ts';
import { largest, largestOf } from '../order.ts';
import { inSteps, type Work } from '../pacing.ts';
import { lastResult } from '../remembered.ts';
import { type Scope, trackMask } from '../scope.ts';
import { ranksOf } from './ranks.ts';

/** Calls that take only microseconds may miss each other, and still end this near. */
const NEAR_NS = 50_000;

export interface Arrival extends TimeSpan {
  /** Its place in `ranksOf`. */
  readonly rank: number;
  readonly range: RangeIndex;
  readonly sort: string;
}

/** In order of end, at most one to a rank. */
export type Collective = readonly Arrival[];

/** By rank. */
export function* arrivalsIn(trace: Trace, scope: Scope): Work<Arrival[][]> {
  const { startNs, durNs } = trace.ranges;
  const { within = ALL_TIME } = scope;
  const isWanted = trackMask(trace, scope);
  const byRank: Arrival[][] = [];
  for (const [rank, { calls }] of (yield* ranksOf(trace)).entries()) {
    const arrivals: Arrival[] = (byRank[rank] = []);
    yield* inSteps(calls.length, (first, end) => {
      for (const { range, track, sort } of calls.slice(first, end)) {
        const endNs = startNs[range] + durNs[range];
        if (isWanted[track] && startNs[range] < within.endNs && endNs > within.startNs)
          arrivals.push({ rank, range, sort, startNs: startNs[range], endNs });
      }
    });
  }
  return byRank;
}

/** Joins neighbours in order of end, the closest first, for as long as they can be one collective. */
function* matched(unsorted: readonly Arrival[], rankCount: number): Work<Collective[]> {
  const arrivals = yield* largestOf(unsorted, ({ endNs }) => -endNs);
  const closeness = (at: number) => arrivals[at].endNs - arrivals[at + 1].endNs;
  // At either end of a run of joined arrivals: the place of its other end.
  const otherEnd = new Uint32Array(arrivals.length).map((_, at) => at);
  const seenAt = new Int32Array(rankCount).fill(-1);
  for (const at of yield* largest(arrivals.length - 1, closeness)) {
    const [first, last] = [otherEnd[at], otherEnd[at + 1]];
    let [isRepeat, lastStartNs, longestNs] = [false, -Infinity, 0];
    for (let i = first; i <= last && !isRepeat; i++) {
      const { rank, startNs, endNs } = arrivals[i];
      isRepeat = seenAt[rank] === at;
      seenAt[rank] = at;
      lastStartNs = Math.max(lastStartNs, startNs);
      longestNs = Math.max(longestNs, endNs - startNs);
    }
    const spreadNs = arrivals[last].endNs - arrivals[first].endNs;
    const areTogether = lastStartNs <= arrivals[first].endNs && spreadNs <= longestNs / 2;
    if (!isRepeat && (areTogether || spreadNs <= NEAR_NS)) [otherEnd[first], otherEnd[last]] = [last, first];
    if (at % 1024 === 0) yield;
  }
  const collectives: Collective[] = [];
  for (let first = 0; first < arrivals.length; first = otherEnd[first] + 1) {
    if (otherEnd[first] > first) collectives.push(arrivals.slice(first, otherEnd[first] + 1));
  }
  return collectives;
}

export const collectivesIn = lastResult(function* (trace, scope: Scope) {
  const byRank = yield* arrivalsIn(trace, scope);
  const bySort = new Map<string, Arrival[]>();
  for (const arrivals of byRank) {
    for (const arrival of arrivals) cached(bySort, arrival.sort, () => []).push(arrival);
    yield;
  }
  const collectives: Collective[][] = [];
  for (const alike of bySort.values()) collectives.push(yield* matched(alike, byRank.length));
  return { callCounts: byRank.map(({ length }) => length), collectives: collectives.flat() };
});
