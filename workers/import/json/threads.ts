// Processes and threads, for the JSON formats in which each record names its own by `pid` and `tid`.
import { ByteTable } from '../../bytes/byte-table.ts';
import { cached } from '../../cached.ts';
import { PLACE } from '../../trace/places.ts';
import type { TrackTraits, TrackTree } from '../../trace/track-tree.ts';
import { NO_TRACK, type TrackId } from '../../trace/types.ts';
import type { RecordScanner } from './record.ts';

const INSTANTS: TrackTraits = {
  content: 'instants',
  role: 'other',
  name: 'Instants',
  order: [PLACE.instants],
};

function defaultName(noun: string, id: string): string {
  return /^-?\d+$/.test(id) ? `${noun} ${id}` : id;
}

/** A missing id is 0. A trace that has been through a data frame may spell 7 as 7.0. */
export function idOrZero(id: string): string {
  return id.replace(/^(-?\d+)\.0+$/, '$1') || '0';
}

export function processTrack(tree: TrackTree, pid: string): TrackId {
  const id = idOrZero(pid);
  return tree.child(NO_TRACK, `p${id}`, {
    content: 'none',
    role: 'process',
    name: defaultName('Process', id),
  });
}

export function threadTrack(tree: TrackTree, pid: string, tid: string): TrackId {
  const id = idOrZero(tid);
  const order = [PLACE.threads, 0, Number(id !== idOrZero(pid))];
  return tree.child(processTrack(tree, pid), `t${id}`, {
    content: 'ranges',
    role: 'thread',
    name: defaultName('Thread', id),
    order,
  });
}

/** `NO_TRACK` gives the track of global instants. */
export function instantsTrack(tree: TrackTree, parent: TrackId): TrackId {
  return tree.child(parent, 'i', parent === NO_TRACK ? { ...INSTANTS, name: 'Global instants' } : INSTANTS);
}

/** The id, unless the name already shows it. */
export function idBeside(name: string, id: string): string | undefined {
  return name.split(/[^\w-]+/).includes(id) || name === id ? undefined : id;
}

/** Finds the current record's tracks from its bytes, making text only the first time it meets one. */
export class ThreadFinder {
  /** Paths of ids, each step tagged with the one before. */
  private readonly paths = new ByteTable();
  private readonly trackOfPath: (TrackId | undefined)[] = [];
  private readonly instantsOfTrack = new Map<TrackId, TrackId>();
  private readonly root = this.paths.internText('processes');
  /** Events come in runs from one thread. */
  private readonly last = {
    pidVersion: -1,
    processPath: 0,
    threadsProcess: 0,
    tidVersion: -1,
    thread: NO_TRACK,
  };

  constructor(
    private readonly record: RecordScanner,
    private readonly tree: TrackTree,
    private readonly pidField: number,
    private readonly tidField: number,
  ) {}

  process(): TrackId {
    return (this.trackOfPath[this.processPath()] ??= processTrack(
      this.tree,
      this.record.textOf(this.pidField),
    ));
  }

  thread(): TrackId {
    const { record, last, tidField } = this;
    const process = this.processPath();
    const tidVersion = record.versionOf(tidField);
    if (process === last.threadsProcess && tidVersion === last.tidVersion) return last.thread;
    last.threadsProcess = process;
    last.tidVersion = tidVersion;
    const path = record.intern(tidField, this.paths, process);
    return (last.thread = this.trackOfPath[path] ??=
      threadTrack(this.tree, record.textOf(this.pidField), record.textOf(tidField)));
  }

  instantsOf(parent: TrackId): TrackId {
    return (
      this.instantsOfTrack.get(parent) ??
      cached(this.instantsOfTrack, parent, () => instantsTrack(this.tree, parent))
    );
  }

  private processPath(): number {
    const { record, last } = this;
    const version = record.versionOf(this.pidField);
    if (version !== last.pidVersion) last.processPath = record.intern(this.pidField, this.paths, this.root);
    last.pidVersion = version;
    return last.processPath;
  }
}
