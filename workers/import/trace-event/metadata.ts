// Names and orders the tracks once the whole file is read, since metadata may stand anywhere in it.
import { PLACE } from '../../trace/places.ts';
import type { TrackTree } from '../../trace/track-tree.ts';
import type { TrackId, TrackSpec } from '../../trace/types.ts';
import { idBeside, idOrZero, processTrack, threadTrack } from '../thread-tracks.ts';

/** Whose ranges a thread holds, as bits. */
export const ACTIVITY_PROGRAM = 1;
export const ACTIVITY_GPU = 2;
export const ACTIVITY_PROFILER = 4;

/** Among the processes and global instants, the profiler's own come last. */
const PROFILER_PROCESSES = 9;

interface Description {
  name?: string;
  labels?: string;
  sortIndex?: number;
}

export interface Facts {
  readonly metadata: (Description & { readonly pid: string; readonly tid?: string })[];
  readonly threads: readonly { readonly pid: string; readonly tid: string; readonly activity: number }[];
}

/** What PyTorch says of the whole run. */
export interface RunInfo {
  readonly rank?: string;
  readonly gpuNames: ReadonlyMap<string, string>;
}

interface Known extends Description {
  readonly pid: string;
  readonly tid?: string;
  activity: number;
}

function isNumeric(id: string): boolean {
  return /^\d+$/.test(id);
}

function describeThread(spec: TrackSpec, { pid, tid = '', name, sortIndex, activity }: Known): void {
  const isStream = activity === ACTIVITY_GPU;
  if (isStream) spec.role = 'stream';
  spec.name = name || (isStream && isNumeric(tid) ? `Stream ${tid}` : spec.name);
  spec.detail = idBeside(spec.name, tid);
  spec.order = [PLACE.threads, sortIndex ?? 0, Number(tid !== pid)];
}

function describeProcess(
  spec: TrackSpec,
  { pid, name, labels, sortIndex, activity }: Known,
  run: RunInfo,
): void {
  const isGpu = activity === ACTIVITY_GPU;
  spec.quiet = activity === ACTIVITY_PROFILER;
  spec.order = [spec.quiet ? PROFILER_PROCESSES : 0, sortIndex ?? 0, Number(isGpu)];
  if (isGpu) {
    spec.role = 'device';
    spec.name = labels || (isNumeric(pid) ? `GPU ${pid}` : pid);
    spec.detail = run.gpuNames.get(pid) ?? name;
  } else if (spec.quiet) {
    spec.role = 'other';
    spec.detail = name || spec.name;
    spec.name = 'Profiler';
  } else {
    spec.name = name || spec.name;
    const rank = run.rank === undefined ? undefined : `rank ${run.rank}`;
    spec.detail = [labels, rank, idBeside(spec.name, pid)].filter(Boolean).join(' · ') || undefined;
  }
}

export function describeTracks(tree: TrackTree, facts: readonly Facts[], run: RunInfo): void {
  const known = new Map<TrackId, Known>();
  function about(pid: string, tid?: string): Known {
    const track = tid === undefined ? processTrack(tree, pid) : threadTrack(tree, pid, tid);
    if (!known.has(track))
      known.set(track, { pid: idOrZero(pid), tid: tid === undefined ? tid : idOrZero(tid), activity: 0 });
    return known.get(track)!;
  }
  for (const { pid, tid, activity } of facts.flatMap(({ threads }) => threads)) {
    about(pid, tid).activity |= activity;
    about(pid).activity |= activity;
  }
  for (const { pid, tid, name, labels, sortIndex } of facts.flatMap(({ metadata }) => metadata)) {
    const target = about(pid, tid);
    target.name = name ?? target.name;
    target.labels = labels ?? target.labels;
    target.sortIndex = sortIndex ?? target.sortIndex;
  }
  for (const [track, description] of known) {
    if (description.tid === undefined) describeProcess(tree.specs[track], description, run);
    else describeThread(tree.specs[track], description);
  }
}
