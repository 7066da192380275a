// Small, whole files of each format.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import * as amd from './amd.js';
import { tar, zip, zstdFrame } from './archives.js';
import { exportedBytes } from './exports.js';
import { RANKS } from './gpu.js';
import { globalId, makeDatabase, makeExport, makeReport } from './nsight.js';
import { event, open, X } from './open.js';
import * as pf from './pftrace.js';
import { savedBytes } from './saved.js';
import { record, streamOf } from './stream.js';
import { EVERYTHING, tracyFile } from './tracy.js';

const CUPTI = 'CUPTI_ACTIVITY_KIND_';
const lines = (...all) => all.map((line) => `${line}\n`).join('');

const TRACE_EVENTS = JSON.stringify(
  {
    distributedInfo: { rank: 1 },
    deviceProperties: [{ id: 0, name: 'H100' }],
    baseTimeNanoseconds: 5000,
    traceEvents: [
      event('M', 'thread_name', 0, { args: { name: 'main' } }),
      X('step', 1, 90.5, { cat: 'user_annotation', args: { size: 2, note: 'é\n' } }),
      X('cudaLaunchKernel', 5, 3, { cat: 'cuda_runtime', args: { correlation: 7 } }),
      X('gemm', 20, 9, { cat: 'kernel', pid: 0, tid: 7, args: { correlation: 7, device: 0, stream: 7 } }),
      ...['B', 's', 'b', 'i', 'n', 'f', 'e', 'E'].map((ph, i) =>
        event(ph, 'load', 30 + i, { id: 1, bp: 'e' }),
      ),
      event('C', 'queue', 50, { args: { depth: 3 } }),
      event('i', '[memory]', 60, { args: { 'Device Type': 1, 'Device Id': 0, 'Total Allocated': 64 } }),
    ],
  },
  null,
  1,
);

const STREAM = lines(
  ...[
    { ev: 'rangescope', version: 1, epoch: 5000 },
    { ev: 'thread', name: 'main' },
    { ev: 'string', id: 1, text: 'tick' },
    { ev: 'domain', domain: 2, name: 'NCCL' },
    { ev: 'category', category: 1, name: 'io' },
    { ev: 'lockCreate', id: 4, name: 'queue' },
    { ev: 'gpuContext', context: 1, name: 'graphics', gpu: 100, period: 2 },
    { ev: 'begin', name: 1, file: 'a.c', line: 3, mask: '0x4', args: { n: 1 } },
    { ev: 'push', name: 'step', domain: 2, category: 1, color: 255, payload: 3, payloadType: 'int32' },
    { ev: 'rangeStart', id: 9, name: 'job' },
    { ev: 'flowBegin', id: 1, name: 'go' },
    { ev: 'frame' },
    { ev: 'mark', name: 'now' },
    { ev: 'counter', name: 'load', value: 0.5 },
    { ev: 'alloc', id: '0x10', size: 64 },
    ...[0, 1, 2].map((op) => ({ ev: 'lock', id: 4, op })),
    { ev: 'gpuBegin', context: 1, id: 1, name: 'draw' },
    { ev: 'gpuEnd', context: 1, id: 2 },
    { ev: 'gpuCalibrate', context: 1, gpu: 170 },
    ...[1, 2].map((id) => ({ ev: 'gpuValue', context: 1, id, gpu: 200 * id })),
    { ev: 'log', text: 'hello', severity: 'error' },
    { ev: 'free', id: '0x10' },
    { ev: 'flowEnd', id: 1 },
    { ev: 'pop', domain: 2 },
    ...['frame', 'end', 'stop', 'resume'].map((ev) => ({ ev })),
    { ev: 'rangeEnd', id: 9 },
  ].map((record, i) => JSON.stringify({ ...record, t: i * 10 })),
);

const thread = globalId(10, 10);
const onGpu = (start, fields) => ({
  1: 79,
  107: { 1: start, 2: start + 5, 3: 5, 6: 7, 8: globalId(10), ...fields },
});
export const REPORT = {
  strings: ['cudaLaunchKernel', 'gemm', 'python'],
  threads: [{ 2: 2, 4: thread }],
  gpus: [{ 2: 'H100', 15: 0 }],
  batches: [
    [
      { 1: 59, 102: { 1: 59, 2: 5, 10: 90, 7: 'step', 6: 255, 9: thread } },
      { 1: 60, 102: { 1: 60, 2: 7, 10: 9, 12: 2, 13: 1, 9: thread } },
      { 1: 75, 102: { 1: 75, 7: 'NCCL', 13: 1, 9: thread } },
      { 1: 48, 108: { 1: 10, 2: 20, 3: 5, 6: 0, 7: 0, 13: thread } },
    ],
    [
      onGpu(30, { 101: { 1: 1, 10: 8, 11: 1, 12: 1 } }),
      onGpu(40, { 102: { 1: 1024, 2: 2 } }),
      onGpu(50, { 103: { 1: 8 } }),
      onGpu(60, { 105: { 2: 0, 4: 4 } }),
      { 1: 27, 113: { 2: globalId(10), 5: '/bin/train' } },
    ],
  ],
};

const work = (start, more) => ({
  start,
  end: start + 5,
  deviceId: 0,
  contextId: 1,
  streamId: 7,
  correlationId: 5,
  ...more,
});
const [globalPid, globalTid] = [globalId(10), thread];
export const EXPORT_TABLES = {
  StringIds: ['cudaLaunchKernel', 'gemm', 'main'].map((value, id) => ({ id, value })),
  ANALYSIS_DETAILS: [{ duration: 200 }],
  TARGET_INFO_SESSION_START_TIME: [{ utcEpochNs: 5000 }],
  TARGET_INFO_GPU: [{ id: 0, name: 'H100', cuDevice: 0 }],
  ThreadNames: [{ globalTid, nameId: 2 }],
  NVTX_EVENTS: [
    { eventType: 59, start: 5, end: 90, text: 'step', globalTid, color: 255, category: 1, int64Value: 3 },
    { eventType: 60, start: 6, end: 8, textId: 1, globalTid, domainId: 1, doubleValue: 0.5 },
    { eventType: 34, start: 7, text: 'now', globalTid },
  ],
  [`${CUPTI}RUNTIME`]: [{ start: 10, end: 20, globalTid, nameId: 0, correlationId: 5, eventClass: 0 }],
  [`${CUPTI}KERNEL`]: [work(30, { globalPid, demangledName: 1, gridX: 8 })],
  [`${CUPTI}MEMCPY`]: [work(40, { globalPid, bytes: 64, copyKind: 1, srcKind: 0, dstKind: 2 })],
  [`${CUPTI}SYNCHRONIZATION`]: [work(50, { globalPid, syncType: 4 })],
  MPI_P2P_EVENTS: [{ start: 60, end: 70, globalTid, textId: 1, size: 8 }],
  VULKAN_WORKLOAD: [{ start: 60, end: 70, globalTid, gpu: 0, contextId: 1, textId: 1 }],
  CUDA_GPU_MEMORY_USAGE_EVENTS: [{ start: 9, globalPid, deviceId: 0, bytes: 64, memKind: 2 }],
  GPU_METRICS: [{ timestamp: 9, typeId: 1, metricId: 2, value: 3 }],
};

const objectId = new Uint8Array(Int32Array.of(77, 3, 0).buffer);
export const NVPROF_TABLES = {
  StringTable: ['', '_Z4gemmIfEvPT_', 'step'].map((value, _id_) => ({ _id_, value })),
  [`${CUPTI}RUNTIME`]: [{ cbid: 211, start: 10, end: 20, processId: 77, threadId: 3, correlationId: 5 }],
  [`${CUPTI}CONCURRENT_KERNEL`]: [work(30, { name: 1, gridX: 8 })],
  [`${CUPTI}MEMCPY`]: [work(40, { bytes: 64, copyKind: 1, srcKind: 1, dstKind: 3 })],
  [`${CUPTI}UNIFIED_MEMORY_COUNTER`]: [work(50, { counterKind: 1, value: 64, dstId: 0 })],
  [`${CUPTI}MARKER`]: [2, 4].map((flags) => ({
    flags,
    timestamp: flags * 4,
    id: 1,
    objectKind: 2,
    objectId,
    name: 2,
    domain: 0,
  })),
  [`${CUPTI}MARKER_DATA`]: [{ id: 1, flags: 2, payloadKind: 1, payload: objectId, color: 255, category: 1 }],
  [`${CUPTI}OVERHEAD`]: [{ start: 60, end: 70, overheadKind: 1, objectKind: 2, objectId }],
  [`${CUPTI}NAME`]: [{ objectKind: 2, objectId, name: 2 }],
};

export const PACKETS = [
  pf.snapshot(
    [
      [6, 100],
      [1, 5000],
    ],
    { 13: 1 },
  ),
  ...pf.APP,
  pf.track(7, { 5: pf.PROCESS, 2: 'load', 8: {} }),
  { 12: { 1: pf.interned('io'), 2: pf.interned('step') } },
  pf.trackEvent(110, { 9: 1, 11: pf.THREAD, 10: 1, 3: 1, 4: pf.annotations({ n: 1, text: 'a' }) }),
  ...pf.slice('send', 120, 130, { 47: pf.fixed(1) }),
  ...pf.slice('take', 140, 150, { 48: pf.fixed(1), 4: { 10: 'list', 12: [{ 5: pf.double(0.5) }] } }),
  pf.instant(160, 'now'),
  pf.trackEvent(170, { 9: 4, 11: 7, 30: 3 }),
  pf.end(190),
];

const MARKERS = amd.markers({
  7: [amd.begin('step&nbsp;1', 9, 'Solver'), amd.begin('a', 10), amd.endEx(15, 'b', 'Solver'), amd.end(20)],
});
const OPENCL = amd.atp(
  amd.section('CodeXL ocl API Trace Output', {
    7: [
      'CL_SUCCESS = clBuildProgram ( 0x1;1;[0x2];"-D A=1;B";NULL;NULL )',
      'CL_SUCCESS = clEnqueueNDRangeKernel ( 0xa0;0xee;2;NULL;[64,8];NULL;0;NULL;NULL )',
      'CL_SUCCESS = clEnqueueReadBuffer ( 0xa0;0x3;CL_TRUE;0;4096;0x4;0;NULL;NULL )',
    ],
  }),
  amd.section('CodeXL ocl Timestamp Output', {
    7: [
      amd.timed('clBuildProgram', 0, 9),
      amd.launch('blur', 10, [21, 50]),
      amd.enqueued('clEnqueueReadBuffer', 60, 'CL_COMMAND_READ_BUFFER', [63, 70], '4096'),
    ],
  }),
);
const HSA = amd.atp(
  amd.section('hsa API Trace Output', {
    3: [
      'HSA_STATUS_SUCCESS = hsa_amd_memory_async_copy ( dst_agent={handle=22,name=gfx900};src_agent={handle=11,name=CPU};size=512 )',
    ],
  }),
  amd.section('hsa Timestamp Output', {
    3: [amd.timed('hsa_amd_memory_async_copy', 3, 4, `${amd.stamp(6)}  ${amd.stamp(9)}`)],
  }),
  amd.section('hsa Stack Trace Output', { 3: ['hsa_amd_memory_async_copy   main   12   a.c'] }),
  lines(
    '=====hsa Kernel Timestamp Output=====',
    1,
    `add   0x90   ${amd.stamp(20)}   ${amd.stamp(27)}   gfx900   {22}   1   0   HSA_PACKET_TYPE_KERNEL_DISPATCH   4   {2,1,256,1,1,0,1024,2,1,16,32,144,0x1,0,{7}}`,
  ),
);

/** It opens only beside `SAMPLES.openCl`. */
export const OCCUPANCY = lines(
  '# Application=solver',
  'Thread ID,Kernel Name,Device Name,Number of VGPR used,Kernel occupancy',
  '7,blur,gfx900,24,62.5',
);

export const TEXTS = {
  traceEvent: TRACE_EVENTS,
  eventStream: STREAM,
  openCl: OPENCL,
  hsa: HSA,
  markers: MARKERS,
  log: lines(
    'NVPERF|INF|2026-Mar-04|23:59:59:120|Init || ready',
    'NVPERF|ERR|2026-Mar-05|00:00:00:015|Decode || café closed',
  ),
  sampler: lines(
    'StartTime,EndTime,Duration,sm__throughput.pct,dram__bytes.sum',
    '1772668799120000000,1772668799121000000,1000000,41.5,216013',
    '1772668799121000000,1772668799122000000,1000000,78.25,31000',
  ),
  metrics: lines(
    '"Range Name","gpu__time_duration.sum","sm__throughput.pct"',
    '"Frame",8.33012e+06,41.5',
    '"Frame/Shadows",544324,22.25',
  ),
};

/** With the smallest pages, so that most of its bytes matter. */
export const smallDatabase = (tables) => makeDatabase(tables, '', 512);

const streamed = await open(STREAM);

/** Each has something of most things that its format can hold. */
export const SAMPLES = {
  ...Object.fromEntries(Object.entries(TEXTS).map(([name, text]) => [name, Buffer.from(text)])),
  exported: await exportedBytes(streamed, '.json'),
  report: makeReport(REPORT),
  nsightExport: Buffer.from(await smallDatabase(EXPORT_TABLES)),
  nvprof: Buffer.from(await smallDatabase(NVPROF_TABLES)),
  perfetto: pf.pftrace(PACKETS),
  tracy: tracyFile(EVERYTHING),
  tracyZstd: readFileSync('test/fixtures/tracy/renderer-0.13.1.tracy'),
  saved: Buffer.from(await savedBytes(streamed)),
};

const ONE_RANGE = JSON.stringify([X('step', 0, 10)]);

/** A file for each reader that the page fetches on demand. Each holds one range, whose name has `step` in it. */
export const EACH_FORMAT = {
  gzip: () => gzipSync(ONE_RANGE),
  zstd: () => zstdFrame(ONE_RANGE),
  zip: () => zip({ 'trace.json': ONE_RANGE }),
  tar: () => tar({ 'trace.json': ONE_RANGE }),
  export: () =>
    makeExport([], { NVTX_EVENTS: [{ text: 'step', start: 0, end: 50, eventType: 59, globalTid }] }),
  report: () =>
    makeReport({
      strings: [],
      batches: [[{ 1: 59, 102: { 1: 59, 2: 0, 10: 50, 7: 'step', 9: globalTid } }]],
    }),
  nvprof: () =>
    makeDatabase({
      StringTable: [{ _id_: 1, value: '_Z4stepv' }],
      [`${CUPTI}CONCURRENT_KERNEL`]: [work(1, { name: 1 })],
    }),
  tracy: () =>
    tracyFile({ threads: [{ tid: 1, zones: [{ name: 'step', start: 1, end: 9 }] }] }, { isZstd: true }),
  perfetto: () => pf.pftrace(pf.APP, pf.slice('step', 1, 9)),
  amd: () => amd.atp(amd.markers({ 1: [amd.begin('step', 1), amd.end(9)] })),
  stream: () => streamOf([record('begin', 1, { name: 'step' }), record('end', 9)]),
};

/** Files that, opened together, give every tab something to show, with `name` wherever a capture can put text. */
export function forEveryTab(name) {
  const lock = (tid, t, op) => record('lock', t, { tid, id: 1, op });
  const atUs = RANKS[0][0].ts;
  const ranks = RANKS.map((events, rank) => [
    ...events.map((one) => ({ ...one, name: `${one.name} ${name}` })),
    X(name, atUs, 900_000, { cat: name, args: { [name]: name, file: name, line: 1 } }),
    event('M', 'thread_name', 0, { args: { name: `${name} ${rank}` } }),
    event('C', name, atUs, { args: { value: 3 } }),
  ]);
  const stream = streamOf([
    ...[0, 100, 200, 300, 800].map((t) => record('frame', t, { name })),
    record('begin', 0, { name, mask: 2 }),
    record('end', 250, { mask: 2 }),
    record('end', 260),
    record('lockCreate', 0, { id: 1, name }),
    ...[lock(2, 300, 3), lock(1, 350, 0), lock(2, 550, 2), lock(1, 560, 1), lock(1, 580, 2)],
    record('alloc', 10, { id: '0xa0', size: 2048 }),
    record('log', 400, { text: name, severity: 'error' }),
  ]);
  const metrics = `"Range Name","gpu__time_duration.sum",\n"${name.replaceAll('"', '""')}",8e+06, \n`;
  return [...ranks, stream, metrics];
}
