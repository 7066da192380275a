import { expect, test } from 'vitest';
import { doublingName } from '../support/hostile.js';
import { makeDatabase } from '../support/nsight.js';
import { arrowsOf, byName, noticesOf, open, openAll, rangesOf, seriesOf } from '../support/open.js';
import { gpuOf } from '../support/stats.js';

const EPOCH = 1_611_792_734_692_146_399n;
const PID = 77;
/** As nvprof stores it: a pthread handle, cut to 32 signed bits. */
const TID = -2139794624;
const THREAD = `Thread ${TID >>> 0}`;

const at = (ns) => EPOCH + BigInt(ns);
const span = (start, end) => ({ start: at(start), end: at(end) });
const objectId = (...words) => new Uint8Array(Int32Array.of(...words).buffer);
const call = (cbid, start, end, correlationId = 1) => ({
  cbid,
  ...span(start, end),
  processId: PID,
  threadId: TID,
  correlationId,
  returnValue: 0,
});
const work = (start, end, more) => ({ ...span(start, end), deviceId: 0, contextId: 1, streamId: 7, ...more });
const marker = (flags, time, id, name = 0, { domain = 0, tid = TID } = {}) => ({
  flags,
  timestamp: at(time),
  id,
  objectKind: 2,
  objectId: objectId(PID, tid, 0),
  name,
  domain,
});

/** Strings are numbered from 1. */
function profile(strings, tables) {
  return makeDatabase({
    StringTable: ['-- null --', ...strings].map((value, _id_) => ({ _id_, value })),
    ...Object.fromEntries(
      Object.entries(tables).map(([name, rows]) => [`CUPTI_ACTIVITY_KIND_${name}`, rows]),
    ),
  });
}

test('calls are named by their ids, and timed to the nanosecond', async () => {
  const trace = await open(
    await profile([], {
      RUNTIME: [call(211, 0, 3), call(214, 4, 5), call(9999, 7, 8)],
      DRIVER: [call(307, 9, 20), call(211, 21, 22)],
    }),
  );
  expect(rangesOf(trace).map(({ name, startNs, durNs }) => [name, startNs, durNs])).toEqual([
    ['cudaLaunchKernel', 0, 3],
    ['cudaLaunchKernel', 4, 1],
    ['CUDA runtime call 9999', 7, 1],
    ['cuLaunchKernel', 9, 11],
    ['CUDA driver call 211', 21, 1],
  ]);
  expect(rangesOf(trace)[0]).toMatchObject({ kind: 'api', path: `Process ${PID} > ${THREAD} > CUDA API` });
  expect([trace.originNs, noticesOf(trace)]).toEqual([EPOCH, { 'no-gpu-work': 3 }]);
});

test('GPU work is demangled, linked to its calls and owned by the range around them', async () => {
  const trace = await open(
    await profile(['_ZN3ops4gemmIfLi128EEEvPKT_PS1_i', '_Znot a name', 'step'], {
      MARKER: [marker(2, 0, 1, 3), marker(4, 9, 1)],
      RUNTIME: [call(211, 1, 2, 1), call(41, 3, 4, 2), call(51, 5, 6, 3), call(131, 7, 8, 4)],
      CONCURRENT_KERNEL: [work(10, 20, { name: 1, correlationId: 1, gridX: 4, gridY: 2, gridZ: 1 })],
      KERNEL: [work(40, 45, { name: 2 })],
      MEMCPY: [work(20, 25, { copyKind: 1, srcKind: 1, dstKind: 3, bytes: 64, correlationId: 2 })],
      MEMSET: [work(25, 30, { value: 0, bytes: 8, memoryKind: 3, correlationId: 3 })],
      SYNCHRONIZATION: [
        { ...span(7, 8), type: 3, contextId: 1, streamId: 7, cudaEventId: -1, correlationId: 4 },
      ],
    }),
  );
  const kernel = 'ops::gemm<float, 128>(float const*, float*, int)';
  const ranges = byName(trace);
  expect(ranges[kernel]).toMatchObject({
    kind: 'kernel',
    path: `Process ${PID} > GPU 0 > Stream 7`,
    args: { grid: '[4, 2, 1]' },
  });
  expect(ranges['_Znot a name'].durNs).toBe(5);
  expect(ranges['Memcpy HtoD'].args).toMatchObject({
    bytes: '64',
    source: 'pageable',
    destination: 'device',
  });
  expect(ranges['Stream sync'].args).toEqual({ stream: '7', context: '1', correlation: '4' });
  expect(arrowsOf(trace)).toEqual([
    ['cudaLaunchKernel', kernel],
    ['cudaMemcpyAsync', 'Memcpy HtoD'],
    ['cudaMemsetAsync', 'Memset'],
    ['cudaStreamSynchronize', 'Stream sync'],
  ]);
  expect(gpuOf(trace)).toMatchObject({
    devices: [{ ops: 4, launchedOps: 3 }],
    projection: [{ name: 'step', totalNs: 20 }],
  });
});

test('markers pair by id, across threads and in any order, and take their attributes', async () => {
  const data = (id, payloadKind, payload, more) => ({
    id,
    flags: 1,
    payloadKind,
    payload: new Uint8Array(payload.buffer),
    color: 0,
    category: 0,
    ...more,
  });
  const trace = await open(
    await profile(['outer', 'inner', 'tick', 'lib', 'open'], {
      MARKER: [
        marker(4, 10, 1, 0, { tid: 5 }),
        marker(2, 0, 1, 1),
        marker(2, 2, 2, 2),
        marker(4, 4, 2),
        marker(1, 5, 3, 3, { domain: 4 }),
        marker(1, 6, 4, 3, { domain: 4 }),
        marker(2, 8, 5, 5, { domain: 4 }),
      ],
      MARKER_DATA: [
        data(1, 1, BigUint64Array.of(2n ** 64n - 1n), { flags: 2, color: 0xff102030 | 0, category: 3 }),
        data(2, 0, Float64Array.of(0)),
        data(3, 0, Float64Array.of(0.5)),
        data(4, 4, BigInt64Array.of(-2n)),
      ],
    }),
  );
  const { outer, inner, tick, open: unclosed } = byName(trace);
  expect(outer).toMatchObject({
    kind: 'nvtx',
    durNs: 10,
    selfNs: 6,
    colour: 0x102030,
    category: 'Category 3',
    args: { payload: '18446744073709551615' },
  });
  expect([inner.parent, inner.colour, inner.args]).toEqual(['outer', undefined, {}]);
  expect(tick.path).toBe(`Process ${PID} > ${THREAD} > lib`);
  expect(unclosed).toMatchObject({ flaw: 'unfinished', durNs: 2 });
  expect(seriesOf(trace)).toEqual({
    tick: [
      [5, 0.5],
      [6, -2],
    ],
  });
});

test('a name that spells out without bound stays mangled', async () => {
  const name = doublingName(16);
  const trace = await open(await profile([name], { KERNEL: [work(0, 1, { name: 1 })] }));
  expect([Object.keys(byName(trace)), noticesOf(trace)]).toEqual([[name], { 'huge-name': 1 }]);
});

test('OpenACC events are named by kind, with their source', async () => {
  const trace = await open(
    await profile(['add.cc', '_Z3addPfi'], {
      OPENACC_LAUNCH: [
        {
          eventKind: 4,
          ...span(0, 5),
          cuThreadId: TID,
          lineNo: 10,
          srcFile: 1,
          funcName: 2,
          kernelName: 0,
          numGangs: 8,
        },
      ],
    }),
  );
  const [{ name, kind, args }] = rangesOf(trace);
  expect([name, kind, args]).toEqual([
    'Enqueue Launch',
    'openacc',
    { line: '10', gangs: '8', file: 'add.cc', function: 'add(float*, int)' },
  ]);
});

test('unified memory transfers are copies on their GPU, and what is not shown is counted', async () => {
  const counter = (counterKind, start, end, more) => ({
    counterKind,
    ...span(start, end),
    value: 4096,
    srcId: 0,
    dstId: 0,
    streamId: 0,
    flags: 2,
    ...more,
  });
  const trace = await open(
    await profile([], {
      UNIFIED_MEMORY_COUNTER: [
        counter(1, 0, 2, { dstId: 1 }),
        counter(2, 3, 4, { srcId: 2 }),
        counter(3, 5, 5),
      ],
      METRIC: [{ id: 1 }, { id: 2 }],
    }),
  );
  expect(rangesOf(trace).map(({ path, name, args }) => [path, name, args.cause])).toEqual([
    ['Process 0 > GPU 1 > Unified memory', 'Unified memory HtoD', 'page fault'],
    ['Process 0 > GPU 2 > Unified memory', 'Unified memory DtoH', 'page fault'],
  ]);
  expect(trace.notices).toMatchObject([
    { count: 3, message: 'In the file but not shown: kernel metrics (2), CPU page faults (1).' },
  ]);
});

test("tracks take the names given, and none of the program's arguments", async () => {
  const named = (objectKind, name, ...words) => ({ objectKind, objectId: objectId(...words), name });
  const trace = await open(
    await profile(['/opt/bin/train --token secret', 'loader', 'compute', 'Tesla V100', 'k'], {
      NAME: [named(1, 1, PID, 0, 0), named(2, 2, PID, TID, 0), named(5, 3, 0, 1, 7)],
      DEVICE: [{ id: 0, name: 4 }],
      RUNTIME: [call(20, 0, 1), { ...call(20, 2, 3), threadId: 5 }],
      CONCURRENT_KERNEL: [work(2, 3, { name: 5 })],
    }),
  );
  expect(trace.tracks.map(({ name, detail }) => [name, detail].filter(Boolean).join(': '))).toEqual([
    'train: 77',
    `loader: ${TID >>> 0}`,
    'CUDA API',
    'Thread 5',
    'CUDA API',
    'GPU 0: Tesla V100',
    'Stream 7: compute',
  ]);
});

test('work that CUPTI could not time stays out of the first view', async () => {
  const trace = await open(
    await profile(['k'], {
      CONCURRENT_KERNEL: [{ ...work(0, 0, { name: 1 }), start: 0, end: 0 }, work(0, 7, { name: 1 })],
    }),
  );
  expect(trace.span).toEqual({ startNs: 0, endNs: 7 });
  expect(noticesOf(trace)).toEqual({ 'zero-timestamp': 1 });
});

test('the files of several processes share a clock', async () => {
  const trace = await openAll([
    await profile([], { RUNTIME: [call(20, 5, 6)] }),
    await profile([], { RUNTIME: [call(22, 2, 3)] }),
  ]);
  expect(rangesOf(trace).map(({ startNs }) => startNs)).toEqual([3, 0]);
});

test('a cut profile opens in part', async () => {
  const bytes = await profile([], { RUNTIME: Array.from({ length: 2000 }, (_, i) => call(20, i, i + 1)) });
  const trace = await open(bytes.subarray(0, bytes.length >> 1));
  expect(noticesOf(trace)).toEqual({ 'cut-short': 1 });
  expect(rangesOf(trace).length).toBeGreaterThan(100);
});
