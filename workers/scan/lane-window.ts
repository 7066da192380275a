import { lowerBound, lowerBoundNear } from '../bytes/arrays.ts';
import type { LaneIndex, RangeIndex, Trace } from '../trace/types.ts';

/** A stretch of time cut into buckets, each about a pixel wide. `startNs` is a multiple of `bucketNs`. */
export interface Grid {
  readonly startNs: number;
  readonly bucketNs: number;
  readonly bucketCount: number;
}

export function gridEndNs({ startNs, bucketNs, bucketCount }: Grid): number {
  return startNs + bucketNs * bucketCount;
}

/** The ranges `first..end` of a lane, the longest of them, and the time that they cover. */
export type BlockVisitor = (
  first: RangeIndex,
  end: RangeIndex,
  longest: RangeIndex,
  coveredNs: number,
) => void;

/** The first range of a lane that ends at or after a time. */
export function firstReaching({ ranges, lanes }: Trace, lane: LaneIndex, timeNs: number): RangeIndex {
  const first = lanes.firstRange[lane];
  let range = lowerBound(ranges.startNs, timeNs, first, lanes.firstRange[lane + 1]);
  if (range > first && ranges.startNs[range - 1] + ranges.durNs[range - 1] >= timeNs) range--;
  return range;
}

/**
 * Visits what a lane holds within a grid, in order, as blocks: a range longer than a bucket alone, and the
 * shorter ones that start in one bucket together. That is at most two blocks a bucket, each found in log n.
 */
export function forEachBlock(trace: Trace, lane: LaneIndex, grid: Grid, visit: BlockVisitor): void {
  const { startNs, durNs } = trace.ranges;
  const { bucketNs } = grid;
  const endNs = gridEndNs(grid);
  const laneEnd = trace.lanes.firstRange[lane + 1];
  for (let first = firstReaching(trace, lane, grid.startNs); first < laneEnd && startNs[first] < endNs;) {
    let end = first + 1;
    if (durNs[first] <= bucketNs) {
      end = lowerBoundNear(startNs, (Math.floor(startNs[first] / bucketNs) + 1) * bucketNs, end, laneEnd);
      if (durNs[end - 1] > bucketNs) end--;
    }
    if (end === first + 1) {
      visit(first, end, first, durNs[first]);
    } else {
      const { maxAt, sum } = trace.durations.summarize(first, end);
      visit(first, end, maxAt, sum);
    }
    first = end;
  }
}
