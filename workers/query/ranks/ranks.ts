// A rank is a device's work or, in a file that has none, a process that takes part in collectives.
import { group } from 'd3';
import { cached } from '../../cached.ts';
import { subtreeOf } from '../../trace/ancestry.ts';
import { ArgsShapes } from '../../trace/args-shapes.ts';
import { NO_TRACK, type RangeIndex, type Trace, type Track, type TrackId } from '../../trace/types.ts';
import { COMMUNICATION, purposesOf } from '../gpu/device-time.ts';
import { gpuWorkOf, type Ops } from '../gpu/work.ts';
import { finish } from '../pacing.ts';
import { perTrace } from '../remembered.ts';
import { namesPassing } from '../search/names.ts';
import { shortName } from '../short-name.ts';
import { filesOf, type TraceFile } from './files.ts';

const CPU_COLLECTIVE = /^(MPI_(All(reduce|gatherv?|toall[vw]?)|Barrier|Reduce_scatter(_block)?)$|gloo:)/;
/** What PyTorch adds to tell apart groups that run the same kernel at once. */
const GROUP_KEYS = new Set(['Process Group Ranks', 'Process Group Name', 'Collective name']);

/** One rank's part in a collective. */
export interface Call {
  readonly range: RangeIndex;
  readonly track: TrackId;
  /** Only calls of one sort can be of the same collective. */
  readonly sort: string;
}

export interface Rank {
  readonly name: string;
  readonly track: TrackId;
  readonly file?: TraceFile;
  readonly ops?: Ops;
  readonly calls: readonly Call[];
}

function kernelCalls(trace: Trace, ops: Ops): Call[] {
  const { labels, ranges } = trace;
  const purposeOf = purposesOf(trace);
  const groups = new ArgsShapes(trace.args, (members) =>
    members
      .filter(({ key }) => GROUP_KEYS.has(key))
      .map(({ value }) => value)
      .join(),
  );
  const names = new Map<number, string>();
  const calls: Call[] = [];
  ops.range.forEach((range, row) => {
    const label = ranges.label[range];
    if (purposeOf(label) !== COMMUNICATION) return;
    const name = cached(names, label, () => shortName(labels.nameOf(label), 'kernel'));
    calls.push({ range, track: ops.track[row], sort: name + groups.read(ranges.args[range]) });
  });
  return calls;
}

const cpuCollectiveNames = perTrace(({ labels }) =>
  finish(namesPassing(labels, (name) => CPU_COLLECTIVE.test(name))),
);

function cpuCalls(trace: Trace, process: TrackId): Call[] {
  const { labels, ranges } = trace;
  const isCollective = cpuCollectiveNames(trace);
  const calls: Call[] = [];
  for (const { id, content, firstRow, rowCount } of isCollective.includes(1)
    ? subtreeOf(trace, process)
    : []) {
    for (let range = firstRow; content === 'ranges' && range < firstRow + rowCount; range++) {
      if (isCollective[labels.nameIds[ranges.label[range]]])
        calls.push({ range, track: id, sort: labels.nameOf(ranges.label[range]) });
    }
  }
  return calls;
}

function ranksAmong(trace: Trace, tracks: readonly Track[], devices: readonly Ops[]): Omit<Rank, 'file'>[] {
  const nameOf = (id: TrackId) => trace.tracks[id].name;
  if (devices.length > 0) {
    const areAlike = new Set(devices.map(({ device }) => nameOf(device))).size < devices.length;
    return devices.map((ops) => {
      const { name, parent } = trace.tracks[ops.device];
      const owner = areAlike && parent !== NO_TRACK ? trace.tracks[parent] : undefined;
      const path = [owner?.name, owner?.detail, name].filter(Boolean).join(' ');
      return { name: path, track: ops.device, ops, calls: kernelCalls(trace, ops) };
    });
  }
  return tracks
    .filter(({ role }) => role === 'process')
    .map(({ id, name, detail = '' }) => ({
      name: `${name} ${detail}`.trim(),
      track: id,
      calls: cpuCalls(trace, id),
    }))
    .filter(({ calls }) => calls.length > 0);
}

/** A file with neither is a rank itself. */
export const ranksOf = perTrace((trace): readonly Rank[] => {
  const files = filesOf(trace);
  if (files.length === 0) return ranksAmong(trace, trace.tracks, gpuWorkOf(trace));
  const fileOf = (track: TrackId): TrackId =>
    trace.tracks[track].parent === NO_TRACK ? track : fileOf(trace.tracks[track].parent);
  const devices = group(gpuWorkOf(trace), ({ device }) => fileOf(device));
  return files.flatMap((file) => {
    const [{ id }] = file.tracks;
    const ranks = ranksAmong(trace, file.tracks, devices.get(id) ?? []);
    if (ranks.length === 0) return { name: file.name, track: id, file, calls: [] };
    return ranks.map((rank) => ({
      ...rank,
      file,
      name: ranks.length > 1 ? `${file.name} › ${rank.name}` : file.name,
    }));
  });
});

/** As cheap as it can be, since every capture is asked on opening. */
export function hasRanks(trace: Trace): boolean {
  if (filesOf(trace).length > 1) return true;
  const devices = gpuWorkOf(trace).length;
  if (devices > 0) return devices > 1;
  return trace.tracks.filter(({ role }) => role === 'process').length > 1 && ranksOf(trace).length > 1;
}
