import { lowerBound } from '../../bytes/arrays.ts';
import { NO_RANGE, type RangeIndex, type Trace } from '../../trace/types.ts';

/** A place in the order of stepping: by start, then by index. */
export interface Cursor {
  readonly startNs: number;
  readonly range: RangeIndex;
}

/** The match after a place, or before it when `step` is -1, wrapping around; and how many come before that. */
export function stepToMatch(trace: Trace, matches: Uint32Array, from: Cursor, step: 1 | -1) {
  const { startNs } = trace.ranges;
  const { firstRange } = trace.lanes;
  const compare = (range: RangeIndex, to: Cursor) => startNs[range] - to.startNs || range - to.range;
  const cursorAt = (range: RangeIndex) => ({ range, startNs: startNs[range] });

  /** Calls `visit` with each lane's matches, and the place of the first that is not before the cursor. */
  function splitLanes(cursor: Cursor, visit: (first: number, split: number, end: number) => void): void {
    for (let lane = 0, first = 0; lane < firstRange.length - 1; lane++) {
      const end = lowerBound(matches, firstRange[lane + 1], first);
      let low = first;
      for (let high = end; low < high;) {
        const middle = (low + high) >>> 1;
        if (compare(matches[middle], cursor) < 0) low = middle + 1;
        else high = middle;
      }
      visit(first, low, end);
      first = end;
    }
  }

  function nearest(cursor: Cursor): RangeIndex {
    let best = NO_RANGE;
    splitLanes(step > 0 ? { ...cursor, range: cursor.range + 1 } : cursor, (first, split, end) => {
      const at = step > 0 ? split : split - 1;
      if (at < first || at >= end) return;
      if (best === NO_RANGE || step * compare(matches[at], cursorAt(best)) < 0) best = matches[at];
    });
    return best;
  }

  if (matches.length === 0) return undefined;
  let range = nearest(from);
  if (range === NO_RANGE) range = nearest({ startNs: -step * Infinity, range: NO_RANGE });
  let position = 0;
  splitLanes(cursorAt(range), (first, split) => (position += split - first));
  return { range, position };
}
