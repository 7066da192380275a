// Two files of one capture, as the sides of a comparison.
import { rollup } from 'd3';
import { subtreeOf } from '../../trace/ancestry.ts';
import { movedBy } from '../../trace/spans.ts';
import type { Trace, TrackId } from '../../trace/types.ts';
import type { NameScope } from '../names/totals.ts';
import { recordedTracksIn, spanOfTracks, trackMask } from '../scope.ts';
import type { Side } from './run.ts';

/** How many tracks of each kind there are. Ids differ from run to run, so they cannot be matched one by one. */
function shapeOf(trace: Trace, tracks: readonly TrackId[]): string {
  const counts = rollup(
    recordedTracksIn(trace, { tracks }),
    ({ length }) => length,
    ({ role }) => role,
  );
  return [...counts].map(String).toSorted().join();
}

/**
 * The measured time is counted from each file's start, so moving one changes nothing. Hidden tracks are left out
 * only if as many of each kind remain in both files: otherwise what is hidden in one would look new in the other.
 */
export function sidesOf(trace: Trace, scope: NameScope, files: readonly TrackId[]) {
  const isShown = trackMask(trace, scope);
  const subtrees = files.map((file) => subtreeOf(trace, file));
  const all = subtrees.map((tracks) => tracks.map(({ id }) => id));
  const shown = all.map((tracks) => tracks.filter((id) => isShown[id]));
  const [was, is] = shown.map((tracks) => shapeOf(trace, tracks));
  const hidesAny = shown.some((tracks, side) => shapeOf(trace, tracks) !== shapeOf(trace, all[side]));
  const ignoresHiding = hidesAny && (was !== is || was === '');
  const starts = subtrees.map((tracks) => spanOfTracks(trace, tracks, trace.span).startNs);
  const [before, after] = all.map((tracks, side): Side => ({
    trace,
    tracks,
    scope: {
      ...scope,
      tracks: ignoresHiding ? tracks : shown[side],
      within: scope.within && movedBy(scope.within, starts[side] - starts[0]),
    },
  }));
  return { before, after, ignoresHiding };
}
