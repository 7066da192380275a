import type { Device, DeviceName } from '../../workers/query/gpu/index.ts';
import { formatDuration, formatPercent, plural } from '../format.ts';

/** What a thread is in when no range covers a gap. */
export const NO_RANGE_NAME = 'code with no range around it';

export const deviceTitle = ({ label, owner }: DeviceName): string => (owner ? `${label} of ${owner}` : label);

/** The parts of a device's span that the page and the command line list. */
const PARTS: Record<string, (device: Device) => number> = {
  Busy: ({ busyNs }) => busyNs,
  Idle: ({ spanNs, busyNs }) => spanNs - busyNs,
  Compute: ({ computeNs }) => computeNs,
  'Exposed communication': ({ communicationNs, overlapNs }) => communicationNs - overlapNs,
  'Overlapped communication': ({ overlapNs }) => overlapNs,
  Copies: ({ copyNs }) => copyNs,
};

export function sharesOf(device: Device): { name: string; time: string; share: string }[] {
  return Object.entries(PARTS).map(([name, timeOf]) => ({
    name,
    time: formatDuration(timeOf(device)),
    share: formatPercent(timeOf(device) / device.spanNs || 0),
  }));
}

export function describeUnowned({ unowned, ops }: Device, countsOtherThreads: boolean): string {
  const { count, totalNs } = countsOtherThreads ? unowned.byProcess : unowned.byThread;
  if (count === 0) return 'Annotations own every operation.';
  return `No annotation owns ${plural(count, 'operation')} (${formatPercent(count / ops)}), which take ${formatDuration(totalNs)}.`;
}
