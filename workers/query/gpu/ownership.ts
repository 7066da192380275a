// A range owns the operations whose calls lie inside it, on its thread or, if asked, on any in its process.
import { lowerBound, picked, upperBound } from '../../bytes/arrays.ts';
import { cached } from '../../cached.ts';
import { enclosingTrack } from '../../trace/ancestry.ts';
import { BlockIndex } from '../../trace/block-index.ts';
import { NO_RANGE, NO_TRACK, type RangeIndex, type Trace, type TrackId } from '../../trace/types.ts';
import { laneOf } from '../locate.ts';
import { perTrace } from '../remembered.ts';
import { gpuWorkOf, type Ops, orderByStart } from './work.ts';

/** What one thread or process launched on one device, in order of call. */
export class Launches {
  readonly device: TrackId;
  readonly op: Uint32Array;
  readonly opStarts: BlockIndex;
  readonly opEnds: BlockIndex;
  private readonly callStartNs: Float64Array;
  private readonly callEnds: BlockIndex;

  constructor(
    private readonly trace: Trace,
    ops: Ops,
    rows: readonly number[],
  ) {
    const { startNs, durNs } = trace.ranges;
    const chosen = Uint32Array.from(rows);
    const unsorted = new Uint32Array(picked(ops.launch, chosen));
    const order = orderByStart(trace, unsorted);
    const calls = picked(unsorted, order);
    const endsOf = (ranges: Uint32Array) => {
      const endNs = picked(startNs, ranges);
      for (let i = 0; i < ranges.length; i++) endNs[i] += durNs[ranges[i]];
      return new BlockIndex(endNs);
    };
    this.device = ops.device;
    this.op = picked(ops.range, picked(chosen, order));
    this.opStarts = new BlockIndex(picked(startNs, this.op));
    this.opEnds = endsOf(this.op);
    this.callStartNs = picked(startNs, calls);
    this.callEnds = endsOf(calls);
  }

  /** Visits the runs of rows whose calls lie inside a range. Only a call that crosses its end breaks a run. */
  forEachRunInside(range: RangeIndex, visit: (first: number, end: number) => void): void {
    const { startNs, durNs } = this.trace.ranges;
    const endNs = startNs[range] + durNs[range];
    const first = lowerBound(this.callStartNs, startNs[range]);
    const split = (from: number, to: number): void => {
      if (from === to) return;
      if (this.callEnds.summarize(from, to).max <= endNs) return visit(from, to);
      if (to - from === 1) return;
      split(from, (from + to) >>> 1);
      split((from + to) >>> 1, to);
    };
    split(first, upperBound(this.callStartNs, endNs, first));
  }
}

export class Ownership {
  private readonly ownerOfTrack: TrackId[];
  private readonly byOwner = new Map<TrackId, Launches[]>();

  constructor(
    private readonly trace: Trace,
    countsOtherThreads: boolean,
  ) {
    this.ownerOfTrack = trace.tracks.map(({ id }) => {
      const thread = enclosingTrack(trace, id, 'thread');
      return countsOtherThreads && thread !== NO_TRACK ? enclosingTrack(trace, thread, 'process') : thread;
    });
    for (const ops of gpuWorkOf(trace)) {
      for (const [owner, rows] of this.rowsByOwner(ops))
        cached(this.byOwner, owner, () => []).push(new Launches(trace, ops, rows));
    }
  }

  /** Those that the ranges of a track could own. */
  launchesFor(track: TrackId): readonly Launches[] {
    return this.byOwner.get(this.ownerOfTrack[track]) ?? [];
  }

  /** In order of index. */
  opsOf(range: RangeIndex): Uint32Array {
    const owned: RangeIndex[] = [];
    for (const launches of this.launchesFor(this.trackOf(range))) {
      launches.forEachRunInside(range, (first, end) =>
        launches.op.subarray(first, end).forEach((op) => owned.push(op)),
      );
    }
    return Uint32Array.from(owned).toSorted();
  }

  private trackOf(range: RangeIndex): TrackId {
    return this.trace.lanes.track[laneOf(this.trace, range)];
  }

  private rowsByOwner({ launch }: Ops): Map<TrackId, number[]> {
    const rows = new Map<TrackId, number[]>();
    const newList = () => [];
    for (let row = 0; row < launch.length; row++) {
      if (launch[row] !== NO_RANGE)
        cached(rows, this.ownerOfTrack[this.trackOf(launch[row])], newList).push(row);
    }
    rows.delete(NO_TRACK);
    return rows;
  }
}

const ownerships = perTrace(() => new Map<boolean, Ownership>());

export function ownershipOf(trace: Trace, countsOtherThreads = false): Ownership {
  return cached(ownerships(trace), countsOtherThreads, () => new Ownership(trace, countsOtherThreads));
}
