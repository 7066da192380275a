import { cached } from '../../../cached.ts';
import { NO_TRACK, type TrackId } from '../../../trace/types.ts';
import { memoryKindName } from '../../cuda/gpu-work.ts';
import type { Tables } from './tables.ts';

const FREE = 1;
/** After the working processes, and after a device's streams. */
const METRICS_ORDER = [0, Infinity];
const MEMORY_ORDER = [2];

export function readMemoryUse(tables: Tables): void {
  const { builder } = tables.session;
  const scan = tables.scan('CUDA_GPU_MEMORY_USAGE_EVENTS');
  const process = tables.processCell(scan, 'globalPid');
  const time = tables.timeCell(scan, 'start');
  const [device, bytes, kind, operation] = ['deviceId', 'bytes', 'memKind', 'memoryOperationType'].map(
    (column) => scan.cell(column),
  );
  scan.forEachRow(() => {
    const track = builder.tracks.child(process().device(device.number(0)), `memory${kind.number()}`, {
      content: 'counter',
      role: 'other',
      name: 'Memory in use',
      detail: memoryKindName(kind.number()),
      unit: 'bytes',
      cumulative: true,
      derived: true,
      order: MEMORY_ORDER,
    });
    builder.sample(track, time.number(0), operation.number() === FREE ? -bytes.number(0) : bytes.number(0));
  });
}

export function readGpuMetrics(tables: Tables): void {
  const { builder } = tables.session;
  const names = new Map<string, string>();
  const info = tables.scan('TARGET_INFO_GPU_METRICS');
  const [infoType, infoMetric, name] = ['typeId', 'metricId', 'metricName'].map((column) =>
    info.cell(column),
  );
  info.forEachRow(() => names.set(`${infoType.text()} ${infoMetric.number()}`, name.text()));

  const scan = tables.scan('GPU_METRICS');
  const time = tables.timeCell(scan, 'timestamp');
  const [type, metric, value] = ['typeId', 'metricId', 'value'].map((column) => scan.cell(column));
  const tracksByType = new Map<bigint, Map<number, TrackId>>();
  function newTrack(): TrackId {
    const traits = {
      content: 'none',
      role: 'other',
      name: 'GPU metrics',
      detail: `source ${type.text()}`,
    } as const;
    const group = builder.tracks.child(NO_TRACK, `metrics${type.text()}`, {
      ...traits,
      order: METRICS_ORDER,
    });
    const metricName = names.get(`${type.text()} ${metric.number()}`) ?? `Metric ${metric.number()}`;
    return builder.tracks.child(group, metricName, {
      content: 'counter',
      role: 'other',
      name: metricName,
      order: [metric.number()],
    });
  }
  scan.forEachRow(() => {
    const tracks = cached(tracksByType, type.bigint(), () => new Map<number, TrackId>());
    builder.sample(cached(tracks, metric.number(), newTrack), time.number(0), value.number());
  });
}
