import { maxIndex } from 'd3';
import { NO_RANGE, type RangeIndex, type Trace } from '../../trace/types.ts';
import { percentiles } from '../order.ts';
import type { Ops } from './work.ts';

/** From the end of a call to the start of its first operation, or 0 if that starts sooner. */
export interface LaunchLatency {
  readonly medianNs: number;
  readonly p95Ns: number;
  readonly maxNs: number;
  readonly slowest: RangeIndex;
}

export function launchLatencyOf(
  { ranges: { startNs, durNs } }: Trace,
  { range, launch }: Ops,
): LaunchLatency | undefined {
  const [waitNs, waited] = [new Float64Array(range.length), new Uint32Array(range.length)];
  // The later operations of a graph wait for each other, not for the launch.
  const isCounted = new Uint8Array(startNs.length);
  let count = 0;
  for (let row = 0; row < range.length; row++) {
    const call = launch[row];
    if (call === NO_RANGE || isCounted[call]) continue;
    isCounted[call] = 1;
    waited[count] = range[row];
    waitNs[count++] = Math.max(startNs[range[row]] - startNs[call] - durNs[call], 0);
  }
  if (count === 0) return undefined;
  const slowest = waited[maxIndex(waitNs.subarray(0, count))];
  const [medianNs, p95Ns, maxNs] = percentiles(waitNs.subarray(0, count), [50, 95, 100]);
  return { medianNs, p95Ns, maxNs, slowest };
}
