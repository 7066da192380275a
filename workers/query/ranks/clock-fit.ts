// Finds how far apart two files' clocks are, from the ends of their collectives.
import { bisectCenter, group, median, rollup, sum } from 'd3';
import { joined } from '../../bytes/arrays.ts';
import type { Work } from '../pacing.ts';
import { type Arrival, NEAR_NS } from './arrivals.ts';

/** About this many pairs of ends are tried, from at least so many of the file's calls. */
const PAIRS = 100_000;
const MIN_SAMPLES = 16;
const MAX_SAMPLES = 256;
/** No two ends are taken to agree better than this. */
const RESOLUTION_NS = 1000;

function differences(reference: readonly Arrival[], own: readonly Arrival[]): Float64Array {
  const bySort = rollup(
    reference,
    (alike) => new Float64Array(alike.map(({ endNs }) => endNs)),
    ({ sort }) => sort,
  );
  const shared = own.filter(({ sort }) => bySort.has(sort));
  const samples = Math.min(Math.max(PAIRS / reference.length, MIN_SAMPLES), MAX_SAMPLES);
  const stride = Math.ceil(shared.length / samples);
  const votes = shared
    .filter((_, i) => i % stride === 0)
    .map(({ sort, endNs }) => bySort.get(sort)!.map((other) => other - endNs));
  return joined(Float64Array, votes).sort();
}

function tightestCluster(votes: Float64Array, size: number) {
  let [tightest, widthNs] = [0, Infinity];
  for (let first = 0; first + size <= votes.length; first++) {
    if (votes[first + size - 1] - votes[first] >= widthNs) continue;
    tightest = first;
    widthNs = votes[first + size - 1] - votes[first];
  }
  return { tightest, widthNs };
}

/**
 * What to add to a file's times, or nothing if it shares no collectives with the reference. Every pair of
 * ends votes for an offset, and the winner is the cluster of votes that is least likely to be chance.
 */
export function* offsetBetween(
  reference: readonly Arrival[],
  own: readonly Arrival[],
): Work<number | undefined> {
  const votes = differences(reference, own);
  yield;
  if (votes.length <= 1) return votes.at(0);
  const perNs = votes.length / (votes.at(-1)! - votes[0] + RESOLUTION_NS);
  let best: { surprise: number; offsetNs?: number } = { surprise: 0 };
  for (let size = 2; size <= Math.min(own.length, votes.length, MAX_SAMPLES); size += Math.ceil(size / 8)) {
    const { tightest, widthNs } = tightestCluster(votes, size);
    yield;
    // Less the log of the Poisson chance that the others fall so near the first.
    const [others, expected] = [size - 1, (widthNs + RESOLUTION_NS) * perNs];
    const surprise = others * Math.log(others / expected) - others + expected;
    if (others > expected && surprise > best.surprise)
      best = { surprise, offsetNs: votes[tightest + (size >> 1)] };
  }
  return best.offsetNs;
}

/** Two calls end together within this share of the shorter one, unless other calls end nearly as close. */
const SHARE_OF_CALL = 0.02;
const SHARE_OF_GAP = 0.1;

export interface Fit {
  /** What to add to a file's times. */
  readonly offsetNs: number;
  /** How many of its calls then end with one of the reference. */
  readonly count: number;
}

/** Nothing, unless that offset makes at least half of the calls that both could share end together. */
function* fitAt(
  reference: readonly Arrival[],
  own: readonly Arrival[],
  offsetNs: number,
): Work<Fit | undefined> {
  const [theirs, ours] = [reference, own].map((arrivals) => group(arrivals, ({ sort }) => sort));
  const errorsNs: number[] = [];
  for (const [sort, calls] of ours) {
    const others = theirs.get(sort)?.sort((a, b) => a.endNs - b.endNs);
    if (!others) continue;
    const endsNs = others.map(({ endNs }) => endNs);
    for (const { startNs, endNs } of calls) {
      const at = bisectCenter(endsNs, endNs + offsetNs);
      const errorNs = endsNs[at] - endNs - offsetNs;
      const shorterNs = Math.min(endNs - startNs, endsNs[at] - others[at].startNs);
      const gapNs = Math.min(
        endsNs[at] - (endsNs[at - 1] ?? -Infinity),
        (endsNs[at + 1] ?? Infinity) - endsNs[at],
      );
      if (Math.abs(errorNs) <= Math.min(Math.max(NEAR_NS, shorterNs * SHARE_OF_CALL), gapNs * SHARE_OF_GAP))
        errorsNs.push(errorNs);
    }
    yield;
  }
  const possible = sum(ours, ([sort, { length }]) => Math.min(length, theirs.get(sort)?.length ?? 0));
  if (errorsNs.length === 0 || errorsNs.length * 2 < possible) return undefined;
  return { offsetNs: offsetNs + Math.round(median(errorsNs)!), count: errorsNs.length };
}

/** The first reference whose collectives end with the file's: as they lie now if any does, or else once it is moved. */
export function* fitAmong<Reference extends { readonly arrivals: readonly Arrival[] }>(
  references: readonly Reference[],
  own: readonly Arrival[],
): Work<(Fit & { readonly reference: Reference }) | undefined> {
  for (const mayMove of [false, true]) {
    for (const reference of references) {
      const offsetNs = mayMove ? yield* offsetBetween(reference.arrivals, own) : 0;
      const fit = offsetNs === undefined ? undefined : yield* fitAt(reference.arrivals, own, offsetNs);
      if (fit) return { ...fit, reference };
    }
  }
  return undefined;
}
