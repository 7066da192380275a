// Finds a capture's GPU operations, and the calls that launched them.
import { group, sum } from 'd3';
import { lowerBound } from '../../bytes/arrays.ts';
import { enclosingTrack } from '../../trace/ancestry.ts';
import { ALL_TIME } from '../../trace/spans.ts';
import {
  NO_RANGE,
  NO_TRACK,
  type RangeIndex,
  type Trace,
  type Track,
  type TrackId,
} from '../../trace/types.ts';
import { GPU_WORK } from '../kinds.ts';
import { trackOf } from '../locate.ts';
import { orderByStart } from '../order.ts';
import { finish, inSteps, pickedInSteps, type Work } from '../pacing.ts';
import { perTrace } from '../remembered.ts';
import { type Scope, trackMask } from '../scope.ts';

/** A device's operations, in order of start. The columns share their rows. */
export interface Ops {
  readonly device: TrackId;
  /** The tracks that they lie on. */
  readonly streams: readonly TrackId[];
  readonly range: Uint32Array;
  readonly track: Uint32Array;
  /** `NO_RANGE` where the call is not in the capture. */
  readonly launch: Int32Array;
}

export function threadOf(trace: Trace, range: RangeIndex): TrackId {
  return enclosingTrack(trace, trackOf(trace, range).id, 'thread');
}

/** Adds a track's operations to the `count` that `into` holds, and returns how many it then holds. */
function collect(
  trace: Trace,
  { id, firstRow, rowCount }: Track,
  kinds: Uint8Array,
  into: Ops,
  count: number,
) {
  const {
    ranges: { label },
    labels: { styleIds, styles },
  } = trace;
  const { from, to } = trace.flows.byTarget;
  let flow = lowerBound(to, firstRow);
  for (let op = firstRow; op < firstRow + rowCount; op++) {
    if (kinds[styleIds[label[op]]] === 0) continue;
    let launch = NO_RANGE;
    for (; flow < to.length && to[flow] <= op; flow++) {
      if (to[flow] === op && launch === NO_RANGE && styles[styleIds[label[from[flow]]]].kind === 'api')
        launch = from[flow];
    }
    into.range[count] = op;
    into.track[count] = id;
    into.launch[count++] = launch;
  }
  return count;
}

function* rowsOf(ops: Ops, rows: Uint32Array): Work<Ops> {
  const [range, track] = [yield* pickedInSteps(ops.range, rows), yield* pickedInSteps(ops.track, rows)];
  return { ...ops, range, track, launch: yield* pickedInSteps(ops.launch, rows) };
}

function opsOn(trace: Trace, device: TrackId, tracks: readonly Track[], kinds: Uint8Array): Ops {
  const room = sum(tracks, ({ rowCount }) => rowCount);
  const streams: TrackId[] = [];
  const [range, track] = [new Uint32Array(room), new Uint32Array(room)];
  const ops = { device, streams, range, track, launch: new Int32Array(room) };
  let count = 0;
  for (const one of tracks) {
    const before = count;
    count = collect(trace, one, kinds, ops, count);
    if (count > before) streams.push(one.id);
  }
  return finish(rowsOf(ops, finish(orderByStart(trace, range.subarray(0, count)))));
}

/** Every device that did any work. */
export const gpuWorkOf = perTrace((trace): readonly Ops[] => {
  const kinds = Uint8Array.from(trace.labels.styles, ({ kind }) => Number(GPU_WORK.has(kind)));
  const byDevice = group(
    kinds.includes(1) ? trace.tracks.filter(({ content }) => content === 'ranges') : [],
    ({ id, parent }) => [enclosingTrack(trace, id, 'device'), parent, id].find((one) => one !== NO_TRACK)!,
  );
  return Array.from(byDevice, ([device, tracks]) => opsOn(trace, device, tracks, kinds)).filter(
    ({ range }) => range.length > 0,
  );
});

/** The devices that have operations in a scope, with only those. */
export function* gpuWorkIn(trace: Trace, scope: Scope): Work<Ops[]> {
  const { startNs, durNs } = trace.ranges;
  const { within = ALL_TIME } = scope;
  const isWanted = trackMask(trace, scope);
  const work: Ops[] = [];
  for (const ops of gpuWorkOf(trace)) {
    const streams = ops.streams.filter((stream) => isWanted[stream]);
    if (!scope.within && streams.length === ops.streams.length) {
      work.push(ops);
      continue;
    }
    const rows = new Uint32Array(ops.range.length);
    let count = 0;
    yield* inSteps(streams.length > 0 ? rows.length : 0, (first, end) => {
      for (let row = first; row < end && startNs[ops.range[row]] < within.endNs; row++) {
        const op = ops.range[row];
        if (isWanted[ops.track[row]] && startNs[op] + durNs[op] > within.startNs) rows[count++] = row;
      }
    });
    if (count > 0) work.push(yield* rowsOf({ ...ops, streams }, rows.subarray(0, count)));
  }
  return work;
}
