import { group } from 'd3';
import { enclosingTrack } from '../../trace/ancestry.ts';
import type { RangeIndex, Trace, TrackId } from '../../trace/types.ts';
import { firstReaching } from '../lane-window.ts';
import { perTrace } from '../remembered.ts';

const tracksByThread = perTrace((trace) =>
  group(
    trace.tracks.filter(({ content, derived }) => content === 'ranges' && !derived),
    ({ id }) => enclosingTrack(trace, id, 'thread'),
  ),
);

/** The ranges on any of a thread's tracks that are open at a time, shortest first. */
export function openOnThread(trace: Trace, thread: TrackId, timeNs: number): RangeIndex[] {
  const { ranges, lanes } = trace;
  const open: RangeIndex[] = [];
  for (const { firstLane, laneCount } of tracksByThread(trace).get(thread) ?? []) {
    for (let lane = firstLane; lane < firstLane + laneCount; lane++) {
      const range = firstReaching(trace, lane, timeNs);
      if (range < lanes.firstRange[lane + 1] && ranges.startNs[range] <= timeNs) open.push(range);
    }
  }
  return open.toSorted((a, b) => ranges.durNs[a] - ranges.durNs[b] || b - a);
}
