import { withRoom } from '../bytes/arrays.ts';
import type { Trace, Track, TrackId } from '../trace/types.ts';
import { orderByStart, percentiles } from './order.ts';
import { inSteps, pickedInSteps, type Work } from './pacing.ts';
import { type Scope, type Stretch, stretchesOf, tracksIn } from './scope.ts';
import { namesPassing } from './search/names.ts';

/** A frame this many times as long as the median is a stutter. */
const STUTTER_FACTOR = 2;
const PERCENTS = [50, 90, 99, 100];
const MIN_REPEATS = 3;
const MAX_SUGGESTIONS = 12;
/** Suggestions come from this many ranges of each of this many outer lanes. */
const SAMPLED_RANGES = 2000;
const SAMPLED_LANES = 100;

/** A track of marked frames, or the name of the ranges that are to serve as frames. */
export type FrameSource = TrackId | string;

/** Frames in time order, none inside another. */
export interface FrameSet {
  readonly source: FrameSource;
  readonly name: string;
  readonly ranges: Uint32Array;
  readonly startNs: Float64Array;
  readonly durNs: Float64Array;
  /** By nearest rank, so each is a real frame's time. */
  readonly percentiles: readonly { readonly percent: number; readonly durNs: number }[];
  readonly meanNs: number;
  readonly stutterNs: number;
  /** The places of the frames longer than `stutterNs`, in order. */
  readonly stutters: Uint32Array;
}

/** A name without the counter at its end: `ProfilerStep#3` gives `ProfilerStep`. */
export function stemOf(name: string): string {
  let end = name.length;
  while (/\d/.test(name.charAt(end - 1))) end--;
  while (end < name.length && /[\s#:_-]/.test(name.charAt(end - 1))) end--;
  return name.slice(0, end) || name;
}

/** A name may be on several tracks, as on the CPU and again on the GPU. The one that has it most is taken. */
function* rangesNamed(trace: Trace, wanted: string, scope: Scope): Work<Uint32Array> {
  const { labels, ranges } = trace;
  const folded = wanted.trim().toLowerCase();
  const isNamed = yield* namesPassing(labels, (spelled) => {
    const name = spelled.trim().toLowerCase();
    return name.startsWith(folded) && (name === folded || stemOf(name) === folded);
  });
  let [best, found, count] = [new Uint32Array(), new Uint32Array(), 0];
  function collect({ first, end }: Stretch): void {
    found = withRoom(found, count + end - first);
    for (let range = first; range < end; range++)
      if (isNamed[labels.nameIds[ranges.label[range]]]) found[count++] = range;
  }
  for (const track of isNamed.includes(1) ? tracksIn(trace, scope) : []) {
    if (track.content !== 'ranges' || track.isProjection) continue;
    count = 0;
    for (const stretch of stretchesOf(trace, track, scope.within)) {
      collect(stretch);
      yield;
    }
    if (count > best.length) best = found.slice(0, count);
  }
  return best;
}

/** Of those that start together, the longest. */
function* outermost(trace: Trace, candidates: Uint32Array): Work<Uint32Array> {
  const { startNs, durNs } = trace.ranges;
  const order = yield* orderByStart(trace, candidates);
  const kept = new Uint32Array(order.length);
  let [count, reachedNs] = [0, -Infinity];
  yield* inSteps(order.length, (first, end) => {
    for (let at = first; at < end; at++) {
      const range = candidates[order[at]];
      if (startNs[range] + durNs[range] <= reachedNs) continue;
      if (count > 0 && startNs[kept[count - 1]] === startNs[range]) count--;
      reachedNs = startNs[range] + durNs[range];
      kept[count++] = range;
    }
  });
  return kept.slice(0, count);
}

export function* framesOf(trace: Trace, source: FrameSource, scope: Scope = {}): Work<FrameSet | undefined> {
  const rowsOf = ({ firstRow, rowCount }: Track) => new Uint32Array(rowCount).map((_, i) => firstRow + i);
  const ranges = yield* outermost(
    trace,
    typeof source === 'string' ? yield* rangesNamed(trace, source, scope) : rowsOf(trace.tracks[source]),
  );
  if (ranges.length === 0) return undefined;
  const durNs = yield* pickedInSteps(trace.ranges.durNs, ranges);
  const spread = yield* percentiles(durNs.slice(), PERCENTS);
  const stutterNs = spread[0] * STUTTER_FACTOR;
  const stutters: number[] = [];
  let totalNs = 0;
  yield* inSteps(ranges.length, (first, end) => {
    for (let frame = first; frame < end; frame++) {
      totalNs += durNs[frame];
      if (durNs[frame] > stutterNs) stutters.push(frame);
    }
  });
  return {
    source,
    name: typeof source === 'string' ? source : trace.tracks[source].name,
    ranges,
    startNs: yield* pickedInSteps(trace.ranges.startNs, ranges),
    durNs,
    percentiles: spread.map((ns, i) => ({ percent: PERCENTS[i], durNs: ns })),
    meanNs: totalNs / durNs.length,
    stutterNs,
    stutters: new Uint32Array(stutters),
  };
}

/** Names that repeat near the top of the CPU's stacks, those that take most time first. */
export function* frameSuggestions(trace: Trace, scope: Scope = {}): Work<string[]> {
  const { lanes, ranges, labels } = trace;
  const totals = new Map<string, { count: number; totalNs: number }>();
  const outerLanes = tracksIn(trace, scope)
    .filter(({ role, content }) => content === 'ranges' && (role === 'thread' || role === 'domain'))
    .flatMap(({ firstLane, laneCount }) => [firstLane, firstLane + 1, firstLane + 2].slice(0, laneCount));
  for (const lane of outerLanes.slice(0, SAMPLED_LANES)) {
    const end = Math.min(lanes.firstRange[lane + 1], lanes.firstRange[lane] + SAMPLED_RANGES);
    for (let range = lanes.firstRange[lane]; range < end; range++) {
      const stem = stemOf(labels.nameOf(ranges.label[range]));
      const { count, totalNs } = totals.get(stem) ?? { count: 0, totalNs: 0 };
      totals.set(stem, { count: count + 1, totalNs: totalNs + ranges.durNs[range] });
    }
    yield;
  }
  const repeated = [...totals].filter(([stem, { count }]) => stem !== '' && count >= MIN_REPEATS);
  return repeated
    .toSorted((a, b) => b[1].totalNs - a[1].totalNs)
    .slice(0, MAX_SUGGESTIONS)
    .map(([stem]) => stem);
}
