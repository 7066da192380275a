// Finds a capture's GPU operations, and the calls that launched them.
import { lowerBound, picked } from '../../bytes/arrays.ts';
import { cached } from '../../cached.ts';
import { enclosingTrack } from '../../trace/ancestry.ts';
import { TimeSorter } from '../../trace/time-order.ts';
import {
  NO_RANGE,
  NO_TRACK,
  type RangeIndex,
  type Trace,
  type Track,
  type TrackId,
} from '../../trace/types.ts';
import { GPU_WORK } from '../kinds.ts';
import { laneOf } from '../locate.ts';
import { perTrace } from '../remembered.ts';
import { ALL_TIME, type Scope, trackMask } from '../scope.ts';

/** A device's operations, in order of start. The columns share their rows. */
export interface Ops {
  readonly device: TrackId;
  readonly range: Uint32Array;
  readonly track: Uint32Array;
  /** `NO_RANGE` where the call is not in the capture. */
  readonly launch: Int32Array;
}

type Lists = Record<'range' | 'track' | 'launch', number[]>;

export function threadOf(trace: Trace, range: RangeIndex): TrackId {
  return enclosingTrack(trace, trace.lanes.track[laneOf(trace, range)], 'thread');
}

function collect(
  trace: Trace,
  { id, firstRow, rowCount }: Track,
  kinds: Uint8Array,
  lists: () => Lists,
): void {
  const {
    ranges: { label },
    labels: { styleIds, styles },
  } = trace;
  const { from, to } = trace.flows.byTarget;
  let into: Lists | undefined;
  let flow = lowerBound(to, firstRow);
  for (let op = firstRow; op < firstRow + rowCount; op++) {
    if (kinds[styleIds[label[op]]] === 0) continue;
    let launch = NO_RANGE;
    for (; flow < to.length && to[flow] <= op; flow++) {
      if (to[flow] === op && launch === NO_RANGE && styles[styleIds[label[from[flow]]]].kind === 'api')
        launch = from[flow];
    }
    into ??= lists();
    into.range.push(op);
    into.track.push(id);
    into.launch.push(launch);
  }
}

function rowsOf({ device, range, track, launch }: Ops, rows: Uint32Array): Ops {
  return { device, range: picked(range, rows), track: picked(track, rows), launch: picked(launch, rows) };
}

/** The places of some ranges, in order of start. */
export function orderByStart({ ranges: { startNs } }: Trace, ranges: Uint32Array): Uint32Array {
  const order = new Uint32Array(ranges.length);
  new TimeSorter(picked(startNs, ranges)).sortRows(order, 0, ranges.length);
  return order;
}

/** Every device that did any work. */
export const gpuWorkOf = perTrace((trace): readonly Ops[] => {
  const kinds = Uint8Array.from(trace.labels.styles, ({ kind }) => Number(GPU_WORK.has(kind)));
  const byDevice = new Map<TrackId, Lists>();
  for (const track of kinds.includes(1) ? trace.tracks : []) {
    if (track.content !== 'ranges') continue;
    const device = [enclosingTrack(trace, track.id, 'device'), track.parent, track.id].find(
      (id) => id !== NO_TRACK,
    )!;
    collect(trace, track, kinds, () =>
      cached(byDevice, device, () => ({ range: [], track: [], launch: [] })),
    );
  }
  return [...byDevice].map(([device, lists]) => {
    const range = Uint32Array.from(lists.range);
    return rowsOf(
      { device, range, track: Uint32Array.from(lists.track), launch: Int32Array.from(lists.launch) },
      orderByStart(trace, range),
    );
  });
});

/** The devices that have operations in a scope, with only those. */
export function gpuWorkIn(trace: Trace, scope: Scope): Ops[] {
  const { startNs, durNs } = trace.ranges;
  const { within = ALL_TIME } = scope;
  const isWanted = trackMask(trace, scope);
  return gpuWorkOf(trace).flatMap((ops) => {
    const rows = new Uint32Array(ops.range.length);
    let count = 0;
    for (let row = 0; row < rows.length && startNs[ops.range[row]] < within.endNs; row++) {
      const op = ops.range[row];
      if (isWanted[ops.track[row]] && startNs[op] + durNs[op] > within.startNs) rows[count++] = row;
    }
    if (count === 0) return [];
    return count === rows.length ? ops : rowsOf(ops, rows.subarray(0, count));
  });
}
