import { GpuWork } from '../cuda/gpu-work.ts';
import { CUPTI } from '../cuda/tables.ts';
import type { Tables } from './tables.ts';

/** The kind of copy that each of unified memory's transfer counters is. */
const TRANSFERS = new Map([
  [1, { copyKind: 11, isFromGpu: false }],
  [2, { copyKind: 12, isFromGpu: true }],
  [8, { copyKind: 13, isFromGpu: true }],
]);
const OTHER_COUNTERS = new Map([
  [3, 'CPU page faults'],
  [4, 'groups of GPU page faults'],
]);
const UNKNOWN_MEMORY = 7;

/** CUPTI's own numbering starts with "unknown". */
function memoryKind(kind: number): number {
  return kind === 0 ? UNKNOWN_MEMORY : kind - 1;
}

/** A wait gives only its context. */
function devicesOfContexts(tables: Tables): Map<number, number> {
  const devices = new Map<number, number>();
  const scan = tables.scan(`${CUPTI}CONTEXT`);
  const [context, device] = [scan.cell('contextId'), scan.cell('deviceId')];
  scan.forEachRow(() => devices.set(context.number(), device.number(0)));
  return devices;
}

export function readGpuWork(tables: Tables): void {
  const gpu = new GpuWork(tables.session);
  for (const table of ['CONCURRENT_KERNEL', 'KERNEL', 'CDP_KERNEL']) tables.readKernels(gpu, table, 'name');
  for (const table of ['MEMCPY', 'MEMCPY2']) {
    tables.forEachWork(
      table,
      ['bytes', 'copyKind', 'srcKind', 'dstKind'],
      (work, [bytes, kind, source, target]) => {
        gpu.copy(work, {
          bytes: bytes.number(),
          copyKind: kind.number(),
          sourceKind: memoryKind(source.number()),
          targetKind: memoryKind(target.number()),
          migrationCause: NaN,
        });
      },
    );
  }
  tables.forEachWork('MEMSET', ['bytes', 'value', 'memoryKind'], (work, [bytes, value, kind]) => {
    gpu.fill(work, bytes.number(), value.number(), memoryKind(kind.number()));
  });
  const devices = devicesOfContexts(tables);
  // The ids are unsigned, but stored as signed.
  tables.forEachWork('SYNCHRONIZATION', ['type', 'cudaEventId'], (work, [type, event]) => {
    const wait = { ...work, device: devices.get(work.context) ?? 0, stream: work.stream >>> 0 };
    gpu.sync(wait, type.number(), event.number(-1) >>> 0);
  });
}

export function readUnifiedMemory(tables: Tables): void {
  const gpu = new GpuWork(tables.session);
  const columns = ['counterKind', 'value', 'srcId', 'dstId', 'flags'];
  tables.forEachWork('UNIFIED_MEMORY_COUNTER', columns, (work, [kind, bytes, source, target, cause]) => {
    const transfer = TRANSFERS.get(kind.number());
    if (!transfer)
      return tables.session.unread.note(OTHER_COUNTERS.get(kind.number()) ?? 'other unified memory events');
    gpu.copy(
      { ...work, device: (transfer.isFromGpu ? source : target).number(0), stream: 0 },
      {
        bytes: bytes.number(),
        copyKind: transfer.copyKind,
        sourceKind: NaN,
        targetKind: NaN,
        migrationCause: cause.number(),
      },
    );
  });
}
