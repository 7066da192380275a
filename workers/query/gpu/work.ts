// Finds a capture's GPU operations, and the calls that launched them.
import { lowerBound } from '../../bytes/arrays.ts';
import { cached } from '../../cached.ts';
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
import { ALL_TIME, enclosingTrack, type Scope, trackMask } from '../scope.ts';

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

function picked(ops: Lists | Ops, device: TrackId, rows: Uint32Array): Ops {
  const [range, track, launch] = [
    new Uint32Array(rows.length),
    new Uint32Array(rows.length),
    new Int32Array(rows.length),
  ];
  for (let i = 0; i < rows.length; i++) {
    range[i] = ops.range[rows[i]];
    track[i] = ops.track[rows[i]];
    launch[i] = ops.launch[rows[i]];
  }
  return { device, range, track, launch };
}

/** The rows `0..count` in order of a time. */
export function inTimeOrder(count: number, timeAt: (row: number) => number): Uint32Array {
  const [timeNs, order] = [new Float64Array(count), new Uint32Array(count)];
  for (let row = 0; row < count; row++) timeNs[row] = timeAt(row);
  new TimeSorter(timeNs).sortRows(order, 0, count);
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
  const { startNs } = trace.ranges;
  return [...byDevice].map(([device, lists]) =>
    picked(
      lists,
      device,
      inTimeOrder(lists.range.length, (row) => startNs[lists.range[row]]),
    ),
  );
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
    return count === rows.length ? ops : picked(ops, ops.device, rows.subarray(0, count));
  });
}
