// A simulated PyTorch run, with causes planted in it. Times are whole microseconds.
import { randomLcg, range } from 'd3';
import { gpuOp } from './gpu.js';
import { X } from './open.js';

export const LOADER = 'enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__';
const [PID, MAIN_THREAD, AUTOGRAD_THREAD] = [100, 100, 101];
const [MAIN_STREAM, SIDE_STREAM] = [7, 20];
const CALL_US = 5;
const EPOCH_US = 1.7e15;
const LAYERS = [
  ['aten::addmm', 'AddmmBackward0', 'gemm', 1.6],
  ['aten::native_batch_norm', 'NativeBatchNormBackward0', 'batch_norm', 0.9],
  ['aten::relu', 'ReluBackward0', 'relu', 0.5],
];

/** One thread runs at a time. Each stream runs its operations in order, once they are launched. */
class Machine {
  events = [];
  nowUs = EPOCH_US;
  tid = MAIN_THREAD;
  doneUs = { [MAIN_STREAM]: 0, [SIDE_STREAM]: 0 };

  constructor(seed, { jitter, gapUs, latencyUs }) {
    // Neighbouring seeds would give nearly the same first numbers.
    const random = randomLcg((seed * 0.618034) % 1);
    this.vary = (us) => Math.round(us * (1 + jitter * (2 * random() - 1)));
    this.gapUs = gapUs;
    this.latencyUs = latencyUs;
  }

  pass(us) {
    this.nowUs += this.vary(us);
  }

  /** `body` is a function, or how long the range takes. */
  range(name, body, cat = 'user_annotation', args) {
    if (body === 0) return;
    const event = X(name, this.nowUs, 0, { cat, pid: PID, tid: this.tid, args });
    this.events.push(event);
    if (typeof body === 'number') this.pass(body);
    else body();
    event.dur = this.nowUs - event.ts;
    this.nowUs++;
  }

  call(name, body = CALL_US) {
    const correlation = this.events.length + 1;
    this.range(name, body, 'cuda_runtime', { correlation });
    return correlation;
  }

  launch(name, us, { call = 'cudaLaunchKernel', stream = MAIN_STREAM, ...more } = {}) {
    const correlation = this.call(call);
    const startUs = Math.max(this.nowUs + this.latencyUs, this.doneUs[stream] + this.gapUs);
    this.doneUs[stream] = startUs + this.vary(us);
    this.events.push(gpuOp(name, startUs, this.doneUs[stream] - startUs, { stream, correlation, ...more }));
  }

  operator(name, hostUs, ...launch) {
    const body = () => {
      this.pass(hostUs);
      this.launch(...launch);
    };
    this.range(name, body, 'cpu_op');
  }

  /** What `stream` is given next waits for all that `other` has been given. */
  streamWaits(stream, other) {
    this.call('cudaEventRecord', 1);
    this.call('cudaStreamWaitEvent', 1);
    this.doneUs[stream] = Math.max(this.doneUs[stream], this.doneUs[other]);
  }

  synchronize() {
    const wait = () => (this.nowUs = Math.max(this.nowUs, ...Object.values(this.doneUs)) + 3);
    this.call('cudaDeviceSynchronize', wait);
  }

  /** The calling thread waits meanwhile. */
  onThread(tid, body) {
    this.pass(10);
    this.tid = tid;
    body();
    this.tid = MAIN_THREAD;
    this.pass(10);
  }
}

const DEFAULTS = {
  steps: 8,
  layers: 12,
  jitter: 0.03,
  /** Of each operator on the host, and of a mean kernel. */
  operatorUs: 15,
  kernelUs: 300,
  /** The least time between two operations of a stream. */
  gapUs: 1,
  /** From a launch until its operation starts on an idle stream. */
  latencyUs: 4,
  loadUs: 50,
  copyUs: 0,
  reduceUs: 0,
  /** The copy and the all-reduce run beside the kernels, and not before and after them. */
  overlaps: false,
  /** After each step, in no range. */
  betweenUs: 0,
  /** Otherwise the host runs ahead until the end of the run. */
  syncsEachStep: true,
  hasProfilerStep: true,
  hasAutogradThread: false,
  /** Each is given the machine. `inStep` runs after the loader, and is given the step's number too. */
  atStart() {},
  inStep() {},
  inBackward() {},
};

function runStep(machine, knobs, step) {
  const { operatorUs, kernelUs, copyUs, reduceUs, overlaps } = knobs;
  const layers = range(knobs.layers).map((layer) => LAYERS[layer % LAYERS.length]);
  function allReduce() {
    if (reduceUs === 0) return;
    machine.streamWaits(SIDE_STREAM, MAIN_STREAM);
    machine.operator('c10d::allreduce_', 5, 'ncclDevKernel_AllReduce', reduceUs, { stream: SIDE_STREAM });
  }
  function backward() {
    knobs.inBackward(machine);
    for (const [, node, kernel, share] of layers.toReversed()) {
      const name = `autograd::engine::evaluate_function: ${node}`;
      machine.operator(name, operatorUs, `${kernel}_backward`, kernelUs * share * 0.8);
    }
  }

  machine.range(LOADER, knobs.loadUs);
  knobs.inStep(machine, step);
  if (copyUs > 0) {
    const stream = overlaps ? SIDE_STREAM : MAIN_STREAM;
    const copy = { call: 'cudaMemcpyAsync', cat: 'gpu_memcpy', bytes: copyUs * 1e4, stream };
    machine.operator('aten::copy_', 5, 'Memcpy HtoD (Pinned -> Device)', copyUs, copy);
  }
  machine.range('forward', () => {
    for (const [name, , kernel, share] of layers)
      machine.operator(name, operatorUs, kernel, kernelUs * share);
  });
  if (overlaps) allReduce();
  machine.range(
    'backward',
    knobs.hasAutogradThread ? () => machine.onThread(AUTOGRAD_THREAD, backward) : backward,
  );
  if (!overlaps) allReduce();
  if (reduceUs > 0) machine.streamWaits(MAIN_STREAM, SIDE_STREAM);
  machine.range('Optimizer.step#SGD.step', () =>
    machine.operator('aten::_foreach_add_', operatorUs, 'sgd', kernelUs),
  );
  if (knobs.syncsEachStep) machine.synchronize();
}

/** The events of one rank. With no knobs turned, a step takes about 7 ms, nearly all of it in kernels. */
export function simulate(seed, turned) {
  const knobs = { ...DEFAULTS, ...turned };
  const machine = new Machine(seed, knobs);
  knobs.atStart(machine);
  for (const step of range(knobs.steps)) {
    const body = () => runStep(machine, knobs, step);
    if (knobs.hasProfilerStep) machine.range(`ProfilerStep#${step}`, body);
    else body();
    machine.pass(knobs.betweenUs);
  }
  if (!knobs.syncsEachStep) machine.synchronize();
  return machine.events;
}

/** A range around all the events, on a thread of the simulated process unless `more` says otherwise. */
export function throughout(events, name, more) {
  const endUs = Math.max(...events.map(({ ts, dur }) => ts + dur));
  return X(name, EPOCH_US - 10, endUs - EPOCH_US + 20, { pid: PID, tid: 200, ...more });
}
