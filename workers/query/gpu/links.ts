// From an operation to its launch and what that lies in, and from a range on the CPU to what it launched.
import { enclosingTrack, subtreeOf } from '../../trace/ancestry.ts';
import { NO_RANGE, NO_TRACK, type RangeIndex, type TimeSpan, type Trace } from '../../trace/types.ts';
import { sourcesOf } from '../arrows.ts';
import { GPU_WORK, isAnnotation } from '../kinds.ts';
import { trackOf } from '../locate.ts';
import { finish } from '../pacing.ts';
import { ownershipOf } from './ownership.ts';
import { openOnThread } from './threads.ts';
import { threadOf } from './work.ts';

export interface Launched extends TimeSpan {
  readonly count: number;
  /** The operation that ends last. */
  readonly last: RangeIndex;
}

/** An operation's launch and the ranges around it, innermost first; then, if asked, other threads' annotations. */
export function launchedIn(trace: Trace, op: RangeIndex, countsOtherThreads: boolean): RangeIndex[] {
  const {
    ranges: { startNs, durNs, label },
    labels,
  } = trace;
  const styleOf = (range: RangeIndex) => labels.styleOf(label[range]);
  const call = sourcesOf(trace, op).find((source) => styleOf(source).kind === 'api') ?? NO_RANGE;
  if (!GPU_WORK.has(styleOf(op).kind) || call === NO_RANGE) return [];
  const thread = threadOf(trace, call);
  const around = (one: number) =>
    openOnThread(trace, one, startNs[call]).filter(
      (range) => range !== call && startNs[range] + durNs[range] >= startNs[call] + durNs[call],
    );
  if (thread === NO_TRACK) return [call];
  const process = countsOtherThreads ? enclosingTrack(trace, thread, 'process') : NO_TRACK;
  const others =
    process === NO_TRACK
      ? []
      : subtreeOf(trace, process).filter(({ id, role }) => role === 'thread' && id !== thread);
  return [
    call,
    ...around(thread),
    ...others.flatMap(({ id }) => around(id)).filter((range) => isAnnotation(styleOf(range))),
  ];
}

/** Other threads' launches count only for annotations. */
export function ownershipFor(trace: Trace, range: RangeIndex, countsOtherThreads: boolean) {
  const style = trace.labels.styleOf(trace.ranges.label[range]);
  return finish(ownershipOf(trace, countsOtherThreads && isAnnotation(style)));
}

export function launchedBy(
  trace: Trace,
  range: RangeIndex,
  countsOtherThreads: boolean,
): Launched | undefined {
  const all = { count: 0, startNs: Infinity, endNs: -Infinity, last: NO_RANGE };
  for (const launches of ownershipFor(trace, range, countsOtherThreads).launchesFor(
    trackOf(trace, range).id,
  )) {
    launches.forEachRunInside(range, (first, end) => {
      all.count += end - first;
      all.startNs = Math.min(all.startNs, launches.opStarts.summarize(first, end).min);
      const { max, maxAt } = launches.opEnds.summarize(first, end);
      if (max > all.endNs) Object.assign(all, { endNs: max, last: launches.op[maxAt] });
    });
  }
  return all.count > 0 ? all : undefined;
}
