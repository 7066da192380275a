// A range's self time is its duration less the union of its children.
import { lowerBound, upperBound } from '../bytes/arrays.ts';
import { cached } from '../cached.ts';
import { ALL_TIME } from '../trace/spans.ts';
import {
  NO_RANGE,
  type RangeColumns,
  type RangeIndex,
  type TimeSpan,
  type Trace,
  type Track,
} from '../trace/types.ts';
import { placementOf } from './locate.ts';
import { perTrace } from './remembered.ts';
import { clippedNs, type Stretch } from './scope.ts';

/** The children that are not in the lane straight below their parents. Only those can overlap a sibling. */
interface Displaced {
  readonly byParent: Map<RangeIndex, RangeIndex[]>;
  /** In order. */
  readonly parents: Uint32Array;
}

const displacedByTrack = perTrace(() => new Map<Track, Displaced>());
const newList = (): RangeIndex[] => [];

function displacedIn({ ranges: { parent }, lanes: { firstRange } }: Trace, track: Track): Displaced {
  const byParent = new Map<RangeIndex, RangeIndex[]>();
  for (let lane = track.firstLane + 2; lane < track.firstLane + track.laneCount; lane++) {
    const [above, end] = [firstRange[lane - 1], firstRange[lane + 1]];
    for (let child = firstRange[lane]; child < end; child++) {
      if (parent[child] < above && parent[child] !== NO_RANGE)
        cached(byParent, parent[child], newList).push(child);
    }
  }
  return { byParent, parents: Uint32Array.from(byParent.keys()).sort() };
}

/** The rows of the lane below a stretch that start during it. */
function rowsBelow(
  { ranges: { startNs, durNs }, lanes: { firstRange } }: Trace,
  { track, lane, first, end }: Stretch,
) {
  const laneEnd = firstRange[Math.min(lane + 2, track.firstLane + track.laneCount)];
  const from = lowerBound(startNs, startNs[first], firstRange[lane + 1], laneEnd);
  return [from, upperBound(startNs, startNs[end - 1] + durNs[end - 1], from, laneEnd)];
}

function subtractChildren(
  { durNs, parent }: RangeColumns,
  first: RangeIndex,
  end: RangeIndex,
  from: RangeIndex,
  to: RangeIndex,
  selfNs: Float64Array,
): void {
  for (let child = from; child < to; child++) {
    const above = parent[child];
    if (above >= first && above < end) selfNs[above - first] -= durNs[child];
  }
}

/** Right for any range, but slower than subtracting. */
function selfTimeByUnion(
  trace: Trace,
  only: Stretch,
  displaced: readonly RangeIndex[],
  within: TimeSpan,
): number {
  const { startNs, durNs, parent } = trace.ranges;
  const uncovered = { ...within };
  let selfNs = clippedNs(startNs[only.first], durNs[only.first], within);
  function subtract(child: RangeIndex): void {
    selfNs -= clippedNs(startNs[child], durNs[child], uncovered);
    uncovered.startNs = Math.max(uncovered.startNs, startNs[child] + durNs[child]);
  }
  const lastFirst = displaced.toSorted((a, b) => startNs[b] - startNs[a]);
  const [from, to] = rowsBelow(trace, only);
  for (let child = from; child < to; child++) {
    while (lastFirst.length > 0 && startNs[lastFirst.at(-1)!] < startNs[child]) subtract(lastFirst.pop()!);
    if (parent[child] === only.first) subtract(child);
  }
  lastFirst.toReversed().forEach(subtract);
  return selfNs;
}

/**
 * Writes the self times of a stretch's ranges, as far as they lie within a span, to the start of `selfNs`.
 * Each of the ranges must overlap the span.
 */
export function fillSelfTimes(trace: Trace, stretch: Stretch, selfNs: Float64Array, within = ALL_TIME): void {
  const { track, first, end } = stretch;
  const { startNs, durNs } = trace.ranges;
  const [from, to] = rowsBelow(trace, stretch);
  selfNs.set(durNs.subarray(first, end));
  subtractChildren(trace.ranges, first, end, from, to, selfNs);

  const { byParent, parents } = cached(displacedByTrack(trace), track, () => displacedIn(trace, track));
  const byUnion = (range: RangeIndex) => {
    const only = { ...stretch, first: range, end: range + 1 };
    selfNs[range - first] = selfTimeByUnion(trace, only, byParent.get(range) ?? [], within);
  };
  for (let at = lowerBound(parents, first); at < parents.length && parents[at] < end; at++)
    byUnion(parents[at]);
  const isClipped = (range: RangeIndex) =>
    startNs[range] < within.startNs || startNs[range] + durNs[range] > within.endNs;
  if (isClipped(first)) byUnion(first);
  if (end - 1 > first && isClipped(end - 1)) byUnion(end - 1);
}

export function selfTimeOf(trace: Trace, range: RangeIndex): number {
  const { track, lane } = placementOf(trace, range);
  const selfNs = new Float64Array(1);
  fillSelfTimes(trace, { track: trace.tracks[track], lane, first: range, end: range + 1 }, selfNs);
  return selfNs[0];
}
