// Finds the calls on different ranks that are one collective. Captures start at different times and may be
// thinned, so counting would not do: the calls of one collective are open together, and end nearly together.
import { group } from 'd3';
import type { RangeIndex, TimeSpan, Trace } from '../../trace/types.ts';
import type { Work } from '../pacing.ts';
import { lastResult } from '../remembered.ts';
import { ALL_TIME, type Scope, trackMask } from '../scope.ts';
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

export function arrivalsIn(trace: Trace, scope: Scope): Arrival[] {
  const { startNs, durNs } = trace.ranges;
  const { within = ALL_TIME } = scope;
  const isWanted = trackMask(trace, scope);
  return ranksOf(trace)
    .flatMap(({ calls }, rank) =>
      calls
        .filter(({ track }) => isWanted[track])
        .map(({ range, sort }) => ({
          rank,
          range,
          sort,
          startNs: startNs[range],
          endNs: startNs[range] + durNs[range],
        })),
    )
    .filter((arrival) => arrival.startNs < within.endNs && arrival.endNs > within.startNs);
}

/** Joins neighbours in order of end, the closest first, for as long as they can be one collective. */
function* matched(unsorted: readonly Arrival[], rankCount: number): Work<Collective[]> {
  const arrivals = unsorted.toSorted((a, b) => a.endNs - b.endNs);
  const gapAfter = (at: number) => arrivals[at + 1].endNs - arrivals[at].endNs;
  // At either end of a run of joined arrivals: the place of its other end.
  const otherEnd = Uint32Array.from(arrivals.keys());
  const seenAt = new Int32Array(rankCount).fill(-1);
  for (const at of [...arrivals.keys()].slice(0, -1).toSorted((a, b) => gapAfter(a) - gapAfter(b))) {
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

export function* matchArrivals(arrivals: readonly Arrival[], rankCount: number): Work<Collective[]> {
  const bySort: Collective[][] = [];
  for (const alike of group(arrivals, ({ sort }) => sort).values())
    bySort.push(yield* matched(alike, rankCount));
  return bySort.flat();
}

export const collectivesIn = lastResult(function* (trace, scope: Scope) {
  const arrivals = arrivalsIn(trace, scope);
  return { arrivals, collectives: yield* matchArrivals(arrivals, ranksOf(trace).length) };
});
