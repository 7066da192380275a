import { ALL_TIME } from '../../trace/spans.ts';
import { type LabelId, NO_RANGE, type TimeSpan, type Trace } from '../../trace/types.ts';
import { isCommunication } from '../kinds.ts';
import { inSteps, type Work } from '../pacing.ts';
import { perTrace } from '../remembered.ts';
import type { Ops } from './work.ts';

export const [COMPUTE, COMMUNICATION, COPY] = [1, 2, 3];

export interface DeviceTime {
  readonly ops: number;
  readonly launchedOps: number;
  readonly spanNs: number;
  readonly busyNs: number;
  readonly computeNs: number;
  readonly communicationNs: number;
  readonly overlapNs: number;
  readonly copyNs: number;
}

/** Gives what the operations with a label are for: one of the three above. */
export const purposesOf = perTrace(({ labels }) => {
  const known = new Uint8Array(labels.size);
  function purposeOf(label: LabelId): number {
    const { kind } = labels.styleOf(label);
    if (kind === 'memcpy' || kind === 'memset') return COPY;
    return kind === 'kernel' && isCommunication(labels.nameOf(label)) ? COMMUNICATION : COMPUTE;
  }
  return (label: LabelId) => (known[label] ||= purposeOf(label));
});

/** The length of the union of stretches of time that come in order of start. */
class Union {
  lengthNs = 0;
  reachedNs = -Infinity;

  add(startNs: number, endNs: number): void {
    if (endNs <= this.reachedNs) return;
    this.lengthNs += endNs - Math.max(startNs, this.reachedNs);
    this.reachedNs = endNs;
  }
}

export function* deviceTime(trace: Trace, ops: Ops, within: TimeSpan = ALL_TIME): Work<DeviceTime> {
  const { startNs, durNs, label } = trace.ranges;
  const purposeOf = purposesOf(trace);
  const byPurpose = Array.from({ length: COPY + 1 }, () => new Union());
  const [busy, kernels] = [new Union(), new Union()];
  let launchedOps = 0;
  yield* inSteps(ops.range.length, (first, end) => {
    for (let row = first; row < end; row++) {
      const op = ops.range[row];
      const fromNs = Math.max(startNs[op], within.startNs);
      const toNs = Math.min(startNs[op] + durNs[op], within.endNs);
      const purpose = purposeOf(label[op]);
      busy.add(fromNs, toNs);
      byPurpose[purpose].add(fromNs, toNs);
      if (purpose !== COPY) kernels.add(fromNs, toNs);
      if (ops.launch[row] !== NO_RANGE) launchedOps++;
    }
  });
  const [computeNs, communicationNs] = [byPurpose[COMPUTE].lengthNs, byPurpose[COMMUNICATION].lengthNs];
  return {
    ops: ops.range.length,
    launchedOps,
    spanNs: busy.reachedNs - Math.max(startNs[ops.range[0]], within.startNs),
    busyNs: busy.lengthNs,
    computeNs,
    communicationNs,
    overlapNs: computeNs + communicationNs - kernels.lengthNs,
    copyNs: byPurpose[COPY].lengthNs,
  };
}
