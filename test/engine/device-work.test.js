import { describe, expect, test } from 'vitest';
import { arrowsOf, byName, dump, event, noticesOf, open, openAll, rangesOf, X } from '../support/open.js';
import {
  annotations,
  APP,
  begin,
  fixed,
  pftrace,
  PROCESS,
  slice,
  THREAD,
  track,
} from '../support/pftrace.js';
import { gpuOf } from '../support/stats.js';

const meta = (name, pid, tid, args) => ({ ph: 'M', name, pid, tid, args });
const process = (pid, name, labels) => [
  meta('process_name', pid, 0, { name }),
  ...(labels ? [meta('process_labels', pid, 0, { labels })] : []),
];
const thread = (pid, tid, name) => meta('thread_name', pid, tid, { name });
const on = (pid, tid, more) => ({ pid, tid, ...more });
const opened = (...events) => open(events.flat());
const placesOf = (trace) =>
  Object.fromEntries(rangesOf(trace).map(({ name, kind, path }) => [name, `${kind}: ${path}`]));
const rolesAbove = (trace, name) => {
  const roles = [];
  for (let id = byName(trace)[name].track; id >= 0; id = trace.tracks[id].parent)
    roles.unshift(trace.tracks[id].role);
  return roles;
};

describe('JAX and TensorFlow', () => {
  const id = (correlation_id) => ({ args: { hlo_op: 'dot.1', correlation_id, size: 4 } });
  const events = [
    X('train', 0, 100, on(701, 9)),
    X('launch', 2, 3, on(701, 9, id('1'))),
    X('cuMemcpyHtoDAsync_v2', 6, 1, on(701, 9, id('2'))),
    X('gemm', 10, 30, on(1, 13, id('1'))),
    X('MemcpyH2D', 40, 5, on(1, 13, id('2'))),
    X('Memset 3', 45, 5, on(1, 13)),
    X('cuStreamWaitEvent', 50, 9, on(1, 13)),
    X('CudaGraphExec:2', 60, 10, on(1, 13)),
    X('dot.1', 10, 30, on(1, 98)),
    X('0', 10, 60, on(1, 99)),
    ...process(1, '/device:GPU:0'),
    ...process(701, '/host:CPU'),
    thread(1, 13, 'Stream #13(Compute)'),
    thread(1, 98, 'XLA Ops'),
    thread(1, 99, 'Steps'),
    thread(701, 9, 'python'),
  ];

  test('streams hold work, which calls launch, and derived lines do not count again', async () => {
    const trace = await open(events);
    expect(placesOf(trace)).toEqual({
      train: 'cpu: /host:CPU > python',
      launch: 'api: /host:CPU > python',
      cuMemcpyHtoDAsync_v2: 'api: /host:CPU > python',
      gemm: 'kernel: GPU 0 > Stream #13(Compute)',
      MemcpyH2D: 'memcpy: GPU 0 > Stream #13(Compute)',
      'Memset 3': 'memset: GPU 0 > Stream #13(Compute)',
      cuStreamWaitEvent: 'sync: GPU 0 > Stream #13(Compute)',
      'CudaGraphExec:2': 'graph: GPU 0 > Stream #13(Compute)',
      'dot.1': 'gpu: GPU 0 > XLA Ops',
      0: 'gpu: GPU 0 > Steps',
    });
    expect([rolesAbove(trace, 'gemm'), rolesAbove(trace, 'dot.1')]).toEqual([
      ['device', 'stream'],
      ['device', 'other'],
    ]);
    expect(gpuOf(trace).devices).toMatchObject([{ label: 'GPU 0', ops: 4, launchedOps: 2, busyNs: 50_000 }]);
    expect(trace.notices).toEqual([]);
  });

  test('a file read in slices gives the same', async () => {
    expect(dump(await open(events, { sliceBytes: 200 }))).toEqual(dump(await open(events)));
  });

  test("a TPU's work is its XLA operations, without the loops around them", async () => {
    const trace = await opened(
      process(3, '/device:TPU:1'),
      [thread(3, 2, 'XLA Modules'), thread(3, 3, 'XLA Ops')],
      [X('jit_step', 0, 50, on(3, 2)), X('while.4', 0, 40, on(3, 3)), X('fusion.7', 5, 10, on(3, 3))],
    );
    expect(gpuOf(trace).devices).toMatchObject([{ label: 'TPU 1', ops: 1, busyNs: 10_000 }]);
    expect(trace.notices).toEqual([]);
  });

  test('the GPUs of two hosts stay apart', async () => {
    const gpu = (pid, host) => [
      ...process(pid, `${host} /device:GPU:0`),
      thread(pid, 1, 'Stream #1'),
      X('k', 0, 1, on(pid, 1)),
    ];
    expect(gpuOf(await opened(gpu(1, 'a'), gpu(2, 'b'))).devices).toHaveLength(2);
  });

  const op = (pid, title, name, ts) => [
    ...process(pid, `${title} Compute`),
    X(name, ts, 10, on(pid, 0, { cat: 'Op' })),
  ];

  test.each(['/gpu:0', '/device:GPU:0'])("a timeline's work on %s counts once", async (gpu) => {
    const trace = await opened(
      op(1, `/job:localhost/replica:0/task:0${gpu}`, 'scheduled', 0),
      op(2, `${gpu}/stream:all`, 'MatMul', 10),
      op(3, `${gpu}/stream:12`, 'MatMul', 10),
      op(4, `${gpu}/memcpy`, 'MEMCPYHtoD', 30),
      op(5, `${gpu}/stream:13`, 'MEMCPYHtoD', 30),
      op(6, `${gpu}/stream:14<MemcpyD2H>`, '_Send', 50),
    );
    expect(gpuOf(trace).devices).toMatchObject([
      { label: 'GPU 0', ops: 3, computeNs: 10_000, copyNs: 20_000 },
    ]);
    expect(rolesAbove(trace, 'scheduled')).toEqual(['process', 'thread']);
  });

  test('a timeline with no single streams counts the list of all', async () => {
    const trace = await opened(op(2, '/gpu:0/stream:all', 'MatMul', 10), op(4, '/gpu:0/memcpy', 'edge', 30));
    expect(placesOf(trace)).toEqual({
      MatMul: 'kernel: GPU 0 > All streams',
      edge: 'memcpy: GPU 0 > Copies',
    });
  });
});

describe('the first rocprof', () => {
  const names = ['Markers and Ranges', 'COPY', 'CPU HIP API', 'CPU HSA API'].flatMap((name, pid) =>
    process(pid, name),
  );
  const flow = (id, ts, to, toTs) => [
    event('s', 'dep', ts, on(2, 40, { cat: 'DataFlow', id })),
    event('t', 'dep', toTs, on(to, 0, { cat: 'DataFlow', id })),
  ];

  test("a thread's ranges and calls are one stack, which launches kernels and copies", async () => {
    const trace = await opened(
      names,
      process(7, 'GPU1'),
      [
        X('step', 0, 20, on(0, 40)),
        X('hipLaunchKernel', 1, 4, on(2, 40)),
        X('hsa_signal_store', 2, 1, on(3, 40)),
      ],
      [X('hipMemcpy', 10, 4, on(2, 40)), X('gemm', 30, 10, on(7, 0)), X('CopyDeviceToHost', 40, 5, on(1, 0))],
      flow(0, 3, 7, 30),
      flow(1, 12, 1, 40),
    );
    expect(placesOf(trace)).toEqual({
      step: 'nvtx: Host > Thread 40 > ROCTx',
      hipLaunchKernel: 'api: Host > Thread 40 > HIP API',
      hipMemcpy: 'api: Host > Thread 40 > HIP API',
      hsa_signal_store: 'api: Host > Thread 40 > HSA API',
      gemm: 'kernel: GPU 1 > Stream 0',
      CopyDeviceToHost: 'memcpy: GPU 1 > Copies',
    });
    expect(rolesAbove(trace, 'step')).toEqual(['process', 'thread', 'other']);
    expect(gpuOf(trace)).toMatchObject({
      devices: [{ ops: 2, launchedOps: 2 }],
      projection: [{ name: 'step', totalNs: 15_000 }],
    });
  });

  test('with two GPUs, a copy goes to the one that it names, and its arrow follows', async () => {
    const trace = await opened(
      names,
      process(6, 'GPU0'),
      process(7, 'GPU1'),
      [X('a', 0, 1, on(6, 0)), X('b', 0, 1, on(7, 0)), X('hipMemset', 10, 4, on(2, 40))],
      X('FillBuffer', 40, 5, on(1, 0, { args: { 'dev-id': '1' } })),
      flow(1, 12, 1, 40),
    );
    expect(placesOf(trace).FillBuffer).toBe('memset: GPU 1 > Copies');
    expect(arrowsOf(trace)).toEqual([['hipMemset', 'FillBuffer']]);
  });

  test("another program's process called COPY is left alone", async () => {
    expect(placesOf(await opened(process(1, 'COPY'), X('a', 0, 1)))).toEqual({ a: 'cpu: COPY > Thread 1' });
  });
});

describe('ONNX Runtime', () => {
  const work = (name, ts, dur, stream, place = on(-1, -1)) =>
    X(name, ts, dur, { ...place, cat: 'Kernel', args: { stream } });
  const node = X('conv', 0, 50, on(55, 55, { cat: 'Node' }));

  test('its GPU has no number, and its streams are told apart', async () => {
    const trace = await opened(
      node,
      work('a', 0, 30, '13'),
      work('b', 5, 5, '14'),
      work('MemcpyHostToDevice', 40, 1, '13'),
    );
    expect(placesOf(trace)).toEqual({
      conv: 'cpu: Process 55 > Thread 55',
      a: 'kernel: GPU > Stream 13',
      b: 'kernel: GPU > Stream 14',
      MemcpyHostToDevice: 'memcpy: GPU > Stream 13',
    });
    expect(trace.notices).toEqual([]);
  });

  test("kernels filed under the host's thread leave it", async () => {
    const trace = await opened(node, work('a', 5, 30, '13', on(55, 55)));
    expect(placesOf(trace)).toEqual({ conv: 'cpu: Process 55 > Thread 55', a: 'kernel: GPU > Stream 55' });
  });
});

describe('Ascend', () => {
  const hardware = [
    ...process(10, 'Python', 'CPU'),
    ...process(20, 'CANN', 'CPU'),
    ...process(30, 'Ascend Hardware', 'NPU 3'),
    thread(30, 2, 'Stream 2'),
    X('aten::mm', 0, 9, on(10, 11, { cat: 'cpu_op' })),
    X('Node@launch', 1, 2, on(20, 11)),
    ...['MatMul', 'MEMCPY_ASYNC', 'NOTIFY_WAIT_SQE', 'hcom_allReduce_1'].map((name, i) =>
      X(name, 10 + i * 10, 10, on(30, 2)),
    ),
    event('s', 'x', 1, on(20, 11, { cat: 'HostToDevice', id: '5' })),
    event('f', 'x', 10, on(30, 2, { cat: 'HostToDevice', id: '5', bp: 'e' })),
  ];

  test('tasks are work, waits are not, and calls join their thread', async () => {
    const trace = await open(hardware);
    expect(placesOf(trace)).toMatchObject({
      'Node@launch': 'api: Python > Thread 11 > CANN',
      MatMul: 'kernel: NPU 3 > Stream 2',
      MEMCPY_ASYNC: 'memcpy: NPU 3 > Stream 2',
      NOTIFY_WAIT_SQE: 'sync: NPU 3 > Stream 2',
    });
    expect(gpuOf(trace).devices).toMatchObject([{ ops: 3, launchedOps: 1, busyNs: 30_000 }]);
  });

  test('collectives and summaries in processes of their own do not count again', async () => {
    const trace = await opened(
      process(40, 'Communication', 'NPU 3'),
      process(50, 'Overlap Analysis', 'NPU 3'),
      [thread(40, 0, 'Group dp Communication'), thread(40, 1, 'Plane 0')],
      [
        X('hcom_allReduce_1', 40, 10, on(40, 0)),
        X('Reduce_Inline', 41, 2, on(40, 1)),
        X('Free', 50, 90, on(50, 3)),
      ],
      hardware,
    );
    expect(gpuOf(trace).devices).toMatchObject([{ label: 'NPU 3', ops: 3, busyNs: 30_000 }]);
    expect(byName(trace).Free.kind).toBe('gpu');
  });
});

test("MTIA's one category holds kernels, copies and waits", async () => {
  const ccp = (name, ts, args) => X(name, ts, 5, on(17, 4, { cat: 'mtia_ccp_events', args }));
  const trace = await opened(
    process(17, 'MTIA 17', 'MTIA 17'),
    thread(17, 3, 'Stream 101 Submission Queue'),
    X('runFunction', 0, 1, on(865, 865, { cat: 'mtia_runtime', args: { correlation: 8 } })),
    X('synchronize', 0, 30, on(17, 3, { cat: 'mtia_runtime' })),
    [ccp('add-dtype_Float', 5, { correlation: 8 }), ccp('dma_request', 10), ccp('event_wait', 20)],
  );
  expect(
    rangesOf(trace)
      .map(({ kind }) => kind)
      .toSorted(),
  ).toEqual(['api', 'kernel', 'memcpy', 'sync', 'sync']);
  expect(gpuOf(trace).devices).toMatchObject([{ label: 'MTIA 17', ops: 2, launchedOps: 1, busyNs: 10_000 }]);
});

describe('PyTorch', () => {
  const launch = (pid) =>
    X('cudaLaunchKernel', 1, 1, on(pid, pid, { cat: 'cuda_runtime', args: { correlation: 1 } }));
  const kernel = (pid, tid = 7) => X('k', 5, 5, on(pid, tid, { cat: 'kernel', args: { correlation: 1 } }));

  test.each([7, 8])('an unknown category on stream %i leaves the GPU a GPU', async (tid) => {
    const trace = await opened(launch(9), kernel(0), X('odd', 20, 1, on(0, tid, { cat: 'new_in_2030' })));
    expect(placesOf(trace)).toMatchObject({
      k: 'kernel: GPU 0 > Stream 7',
      odd: `gpu: GPU 0 > Stream ${tid}`,
    });
  });

  test.each([7, 0])("Python frames on pid 0 join the host's process, with kernels on tid %i", async (tid) => {
    const trace = await opened(
      process(0, 'python3', 'GPU 0'),
      [launch(9), kernel(0, tid), X('wait', 0, 50, on(0, 0, { cat: 'python_function' }))],
      event('s', 'ac2g', 1, on(9, 9, { cat: 'ac2g', id: 1 })),
      event('f', 'ac2g', 5, on(0, tid, { cat: 'ac2g', id: 1, bp: 'e' })),
    );
    expect(placesOf(trace)).toMatchObject({
      k: `kernel: GPU 0 > Stream ${tid}`,
      wait: 'cpu: Process 9 > Thread 0',
    });
    expect(rolesAbove(trace, 'wait')).toEqual(['process', 'thread']);
    expect(arrowsOf(trace)).toEqual([['cudaLaunchKernel', 'k']]);
  });

  test("in a container, the program's pid may be its GPU's number", async () => {
    const trace = await opened(
      process(1, 'python', 'CPU'),
      process(1, 'python', 'GPU 1'),
      launch(1),
      kernel(1),
    );
    expect(placesOf(trace)).toEqual({
      cudaLaunchKernel: 'api: python > Thread 1',
      k: 'kernel: GPU 1 > Stream 7',
    });
    expect(trace.tracks.map(({ detail }) => detail).join()).not.toContain('GPU');
  });
});

describe('rocprof-sys', () => {
  const traced = (category, name, uuid, from, to, id) =>
    slice(name, from, to, { 11: uuid, 22: category, 47: fixed(id), 4: annotations({ corr_id: id }) });
  const described = (uuid, name) => track(uuid, { 5: PROCESS, 2: name });

  test('work is on its GPU, launched by its call, and keeps its own end where it overlaps', async () => {
    const trace = await open(
      pftrace(APP, [
        described(1, 'GPU Kernel Dispatch [2] Queue 1'),
        described(2, 'HIP Activity Stream 4'),
        described(3, 'GPU Memory Copy to Agent [0] Thread 0'),
        traced('rocm_hip_api', 'hipGraphLaunch', THREAD, 1, 3, 1),
        traced('rocm_kernel_dispatch', 'a', 1, 10, 20, 1),
        traced('rocm_kernel_dispatch', 'b', 1, 15, 30, 1),
        traced('rocm_hip_stream', 'MEMORY_COPY_HOST_TO_DEVICE', 2, 30, 35, 2),
        traced('rocm_memory_copy', 'MEMORY_COPY_DEVICE_TO_HOST', 3, 40, 45, 3),
      ]),
    );
    expect(placesOf(trace)).toEqual({
      hipGraphLaunch: 'api: app > main',
      a: 'kernel: app > GPU 2 > Queue 1',
      b: 'kernel: app > GPU 2 > Queue 1',
      MEMORY_COPY_HOST_TO_DEVICE: 'memcpy: app > GPU 2 > Stream 4',
      MEMORY_COPY_DEVICE_TO_HOST: 'memcpy: app > GPU 2 > Copies to agent 0, thread 0',
    });
    expect(byName(trace)).toMatchObject({ a: { durNs: 10, args: { corr_id: '1' } }, b: { durNs: 15 } });
    expect(gpuOf(trace).devices).toMatchObject([{ ops: 4, launchedOps: 2, busyNs: 30 }]);
    expect(trace.notices).toEqual([]);
  });

  test("Omnitrace's work is read too, and work with no end is unfinished", async () => {
    const trace = await open(
      pftrace(APP, [
        described(1, 'HIP Activity Device 1, Queue 0'),
        traced('device_hip', 'CopyHostToDevice', 1, 1, 9, 1),
        begin(5, 'k', { 11: 1, 22: 'device_hip' }),
      ]),
    );
    expect(placesOf(trace)).toEqual({
      CopyHostToDevice: 'memcpy: app > GPU 1 > Queue 0',
      k: 'kernel: app > GPU 1 > Queue 0',
    });
    expect(noticesOf(trace)).toMatchObject({ 'unfinished-range': 1 });
  });
});

describe('launches with no kernels', () => {
  const call = (name, ts = 1) => X(name, ts, 1, on(9, 9, { cat: 'cuda_runtime' }));
  const work = (cat) => X('k', 500, 5, on(0, 7, { cat }));

  test.each(['cudaLaunchKernel', 'cudaLaunchKernelExC_v11060', 'cuLaunchKernel', 'hipExtModuleLaunchKernel'])(
    '%s gets a notice, even beside copies',
    async (name) => {
      expect(noticesOf(await opened(call(name), call(name, 5), work('gpu_memcpy')))).toEqual({
        'no-gpu-work': 2,
      });
    },
  );

  test('other calls get none, nor does a capture with a kernel', async () => {
    expect((await opened(call('cudaLaunchHostFunc'), call('cudaMalloc'))).notices).toEqual([]);
    expect((await opened(call('cudaLaunchKernel'), work('kernel'))).notices).toEqual([]);
  });

  test('a time range or a cut may have left them out', async () => {
    const events = [call('cudaLaunchKernel'), work('kernel')];
    expect(noticesOf(await open(events, { within: { startNs: 0, endNs: 9000 } }))).toEqual({
      'time-range': 1,
    });
    expect(noticesOf(await open(JSON.stringify(events).slice(0, -9)))).toEqual({ 'cut-short': 1 });
  });

  test('each file is judged alone', async () => {
    const { notices } = await openAll([
      [call('cudaLaunchKernel'), work('kernel')],
      [call('cudaLaunchKernel')],
    ]);
    expect(notices).toMatchObject([{ code: 'no-gpu-work', message: expect.stringMatching(/^file1: /) }]);
  });

  test('a Perfetto trace gets it too', async () => {
    const trace = await open(pftrace(APP, slice('hipLaunchKernel', 1, 2, { 22: 'rocm_hip_api' })));
    expect(noticesOf(trace)).toEqual({ 'no-gpu-work': 1 });
  });
});
