// One side of a comparison.
import { sum } from 'd3';
import { upperBound } from '../../bytes/arrays.ts';
import { NO_RANGE, type RangeIndex, type TimeSpan, type Trace, type TrackId } from '../../trace/types.ts';
import type { FrameSet } from '../frames.ts';
import { COPY, purposesOf } from '../gpu/device-time.ts';
import { gpuWorkIn, type Ops } from '../gpu/work.ts';
import { trackOf } from '../locate.ts';
import { nameGroupsOf } from '../names/groups.ts';
import { type NameScope, NameTotals } from '../names/totals.ts';
import { inSteps, type Work } from '../pacing.ts';
import { spanOfTracks, tracksIn } from '../scope.ts';
import { firstViewOf } from '../summary.ts';

export interface Side {
  readonly trace: Trace;
  readonly scope: NameScope;
}

export interface Step {
  readonly range: RangeIndex;
  readonly startNs: number;
  readonly durNs: number;
  /** The sum of the times of the kernels launched during it. */
  kernelNs: number;
}

export interface Run {
  readonly steps: readonly Step[];
  /** Of a mean step or, with no steps, of the whole run. */
  readonly durNs: number;
  readonly kernelNs: number;
  /** Of the steps, or of the run. */
  readonly totals: NameTotals;
  /** Where to look at it: the track of its steps, and its devices. */
  readonly mainTracks: readonly TrackId[];
}

/** Adds each kernel to the step in which it was launched, and gives the time that the steps' operations cover. */
function* creditKernels(trace: Trace, work: readonly Ops[], steps: readonly Step[]): Work<TimeSpan> {
  const { startNs, durNs, label } = trace.ranges;
  const purposeOf = purposesOf(trace);
  const starts = Float64Array.from(steps, (step) => step.startNs);
  const covered = { startNs: Infinity, endNs: -Infinity };
  function credit(op: RangeIndex, launch: RangeIndex): void {
    const launchedNs = startNs[launch === NO_RANGE ? op : launch];
    const step = steps[upperBound(starts, launchedNs) - 1] as Step | undefined;
    if (!step || launchedNs > step.startNs + step.durNs) return;
    if (purposeOf(label[op]) !== COPY) step.kernelNs += durNs[op];
    covered.startNs = Math.min(covered.startNs, startNs[op]);
    covered.endNs = Math.max(covered.endNs, startNs[op] + durNs[op]);
  }
  for (const { range, launch } of work) {
    yield* inSteps(range.length, (first, end) => {
      for (let row = first; row < end; row++) credit(range[row], launch[row]);
    });
  }
  return covered;
}

export function* runOf(side: Side, frames: FrameSet | undefined): Work<Run> {
  const { trace, scope } = side;
  const tracks = tracksIn(trace, scope);
  const totals = new NameTotals(trace, nameGroupsOf(trace, scope.groupsCounters));
  const work = yield* gpuWorkIn(trace, { tracks: scope.tracks });
  const devices = work.map(({ device }) => device);
  if (!frames) {
    const { startNs, endNs } = scope.within
      ? spanOfTracks(trace, tracks, scope.within)
      : firstViewOf(trace, tracks);
    const whole = { range: NO_RANGE, startNs, durNs: endNs - startNs, kernelNs: 0 };
    yield* creditKernels(trace, work, [whole]);
    return {
      steps: [],
      durNs: whole.durNs,
      kernelNs: whole.kernelNs,
      totals: yield* totals.add(scope),
      mainTracks: devices,
    };
  }
  const steps = Array.from(frames.ranges, (range, i) => ({
    range,
    startNs: frames.startNs[i],
    durNs: frames.durNs[i],
    kernelNs: 0,
  }));
  // The GPU runs behind the steps that launch its work.
  const onGpu = yield* creditKernels(trace, work, steps);
  const onCpu = { startNs: steps[0].startNs, endNs: steps.at(-1)!.startNs + steps.at(-1)!.durNs };
  const streams = new Set(work.flatMap((ops) => ops.streams));
  yield* totals.add({ tracks: [...streams], within: onGpu });
  yield* totals.add({ tracks: tracks.map(({ id }) => id).filter((id) => !streams.has(id)), within: onCpu });
  return {
    steps,
    durNs: frames.meanNs,
    kernelNs: sum(steps, ({ kernelNs }) => kernelNs) / steps.length,
    totals,
    mainTracks: [trackOf(trace, steps[0].range).id, ...devices],
  };
}
