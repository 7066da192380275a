// A range's self time is its duration less the union of its children.
import { lowerBound } from '../bytes/arrays.ts';
import { cached } from '../cached.ts';
import { NO_RANGE, type RangeIndex, type TimeSpan, type Trace, type Track } from '../trace/types.ts';
import { placementOf } from './locate.ts';
import { perTrace } from './remembered.ts';
import { ALL_TIME, clippedNs, type Stretch } from './scope.ts';

type Displaced = Map<RangeIndex, RangeIndex[]>;

const displacedByTrack = perTrace(() => new Map<Track, Displaced>());

/** By parent, the children that are not in the lane straight below it. Only those can overlap a sibling. */
function displacedIn({ ranges: { parent }, lanes: { firstRange } }: Trace, track: Track): Displaced {
  const displaced: Displaced = new Map();
  for (let lane = track.firstLane + 2; lane < track.firstLane + track.laneCount; lane++) {
    const [above, end] = [firstRange[lane - 1], firstRange[lane + 1]];
    for (let child = firstRange[lane]; child < end; child++) {
      if (parent[child] < above && parent[child] !== NO_RANGE)
        cached(displaced, parent[child], newList).push(child);
    }
  }
  return displaced;
}

function newList(): RangeIndex[] {
  return [];
}

function unionNs(
  { ranges: { startNs, durNs } }: Trace,
  rows: readonly RangeIndex[],
  within: TimeSpan,
): number {
  let [totalNs, reachedNs] = [0, within.startNs];
  for (const row of rows.toSorted((a, b) => startNs[a] - startNs[b])) {
    totalNs += clippedNs(startNs[row], durNs[row], { startNs: reachedNs, endNs: within.endNs });
    reachedNs = Math.max(reachedNs, startNs[row] + durNs[row]);
  }
  return totalNs;
}

/** Writes the self times of a stretch's ranges, as far as they lie within a span, to the start of `selfNs`. */
export function fillSelfTimes(trace: Trace, stretch: Stretch, selfNs: Float64Array, within = ALL_TIME): void {
  const { track, lane, first, end } = stretch;
  const { startNs, durNs, parent } = trace.ranges;
  const { firstRange } = trace.lanes;
  const displaced = cached(displacedByTrack(trace), track, () => displacedIn(trace, track));
  const belowEnd = firstRange[Math.min(lane + 2, track.firstLane + track.laneCount)];
  const isClipped = startNs[first] < within.startNs || startNs[end - 1] + durNs[end - 1] > within.endNs;
  let child = lowerBound(startNs, startNs[first], firstRange[lane + 1], belowEnd);
  for (let range = first; range < end; range++) {
    const others = displaced.size > 0 ? displaced.get(range)?.slice() : undefined;
    let childrenNs = 0;
    for (; child < belowEnd && parent[child] <= range; child++) {
      if (parent[child] !== range) continue;
      childrenNs += isClipped ? clippedNs(startNs[child], durNs[child], within) : durNs[child];
      others?.push(child);
    }
    if (others) childrenNs = unionNs(trace, others, within);
    selfNs[range - first] =
      (isClipped ? clippedNs(startNs[range], durNs[range], within) : durNs[range]) - childrenNs;
  }
}

export function selfTimeOf(trace: Trace, range: RangeIndex): number {
  const { track, lane } = placementOf(trace, range);
  const selfNs = new Float64Array(1);
  fillSelfTimes(trace, { track: trace.tracks[track], lane, first: range, end: range + 1 }, selfNs);
  return selfNs[0];
}
