// How each profiler spells its device work. To teach Rangescope another, add rows here: to `CATEGORIES` if its
// events say what they are, or to `LANES` if only the names of their process and thread do.
import type { Kind } from '../../trace/types.ts';

/** Where the ranges of a category ran, whichever process they are filed under. */
export type Side = 'host' | 'device' | 'profiler';

/** PyTorch's (libkineto's ActivityType), unless marked. */
export const CATEGORIES: readonly (readonly [categories: string, kind: Kind, side: Side])[] = [
  ['kernel mtia_ccp_events', 'kernel', 'device'],
  ['gpu_memcpy', 'memcpy', 'device'],
  ['gpu_memset', 'memset', 'device'],
  ['cuda_sync cuda_event graph_event_node', 'sync', 'device'],
  ['gpu_user_annotation cuda_profiler_range mtia_insight', 'gpu', 'device'],
  ['cuda_runtime cuda_driver xpu_runtime xpu_driver mtia_runtime', 'api', 'host'],
  ['privateuse1_runtime privateuse1_driver', 'api', 'host'],
  ['cpu_op user_annotation python_function cpu_instant_event', 'cpu', 'host'],
  ['overhead', 'overhead', 'profiler'],
  ['Trace', 'cpu', 'profiler'],
  // PyTorch in 2021. ONNX Runtime says "Kernel" too.
  ['Kernel', 'kernel', 'device'],
  ['Memcpy', 'memcpy', 'device'],
  ['Memset', 'memset', 'device'],
  ['Runtime', 'api', 'host'],
  ['Operator', 'cpu', 'host'],
];

/** Threads of one profiler that hold one sort of range. */
export interface Lane {
  /**
   * Matches the process's name, or its pid if it has none, followed by ` [LABELS]` if it has labels.
   * The group `id` is the device's number, `host` tells apart the devices of several machines, and
   * `stream` names the track where the process stands for one stream.
   */
  readonly process: RegExp;
  /** Matches the thread's name, which is empty if it has none. */
  readonly thread?: RegExp;
  /** The category of the thread's first range. */
  readonly category?: string;
  /** Some process in the file must match this. */
  readonly beside?: RegExp;

  /** Only kernels, copies, memsets and graphs count as work. What repeats or sums them up is `gpu`. */
  readonly kind: Kind;
  /** The kind of the ranges that have a correlation id. */
  readonly kindIfCorrelated?: Kind;
  /** Exceptions, by a range's name. The first that matches counts. */
  readonly kindByName?: readonly (readonly [name: RegExp, kind: Kind])[];

  /** What the device is called, before its number. Absent for lanes of the host. */
  readonly device?: string;
  /** The arguments that give a range's device or stream, where its process and thread do not. */
  readonly deviceArgument?: string;
  readonly streamArgument?: string;
  /** The lane is one layer of the host thread that has its tid, and is shown below it under this name. */
  readonly layer?: string;
}

const COPIES_AND_MEMSETS = [
  [/^(hip)?(Memcpy|MEMCPY)/, 'memcpy'],
  [/^(hip)?(Memset|MEMSET)/, 'memset'],
] as const;

/** JAX, and TensorFlow since 2.2: a process for each device, and a thread for each stream or derived line. */
const XLA_GPU = /^(?<host>\S+ )?\/device:GPU:(?<id>\d+)(?: |$)/;
const XLA_TPU = /^(?<host>\S+ )?\/device:TPU:(?<id>\d+(?: SparseCore \d+)?)(?: |$)/;
const XLA: readonly Lane[] = [
  {
    process: XLA_GPU,
    thread: /^Stream #/,
    device: 'GPU',
    kind: 'kernel',
    kindByName: [
      ...COPIES_AND_MEMSETS,
      [/^CudaGraph/, 'graph'],
      [/^(cu|hip)(\w+Synchronize|StreamWaitEvent)$/, 'sync'],
      [/^(Memory(Alloc|Free|Residency)|UnifiedMemory)\b/, 'gpu'],
    ],
  },
  { process: XLA_GPU, thread: /^CUPTI overhead/, device: 'GPU', kind: 'overhead' },
  { process: XLA_GPU, device: 'GPU', kind: 'gpu' },
  {
    process: XLA_TPU,
    thread: /^(XLA|Sparse Core) Ops$/,
    device: 'TPU',
    kind: 'kernel',
    // Control flow spans the operations that it runs.
    kindByName: [[/^%?(while|conditional|call)(\.| |$)/, 'gpu']],
  },
  { process: XLA_TPU, device: 'TPU', kind: 'gpu' },
  { process: /^(\S+ )?\/host:/, kind: 'cpu', kindIfCorrelated: 'api' },
];

/**
 * TensorFlow's `timeline`: a process for each stream, and two more that list every kernel and every copy again.
 * The process `/job:localhost/replica:0/task:0/gpu:0 Compute` is the host, which schedules the operations.
 */
const timelineProcess = (stream: string) =>
  new RegExp(`^(?<host>/job:\\S*)?/(?:device:)?gpu:(?<id>\\d+)/(?<stream>${stream})\\S* Compute$`, 'i');
const ONE_STREAM = timelineProcess('stream:\\d+');
const ALL_STREAMS = timelineProcess('stream:all|memcpy');
const TENSORFLOW_TIMELINE: readonly Lane[] = [
  { process: timelineProcess('stream:\\d+<Memcpy\\w+>'), device: 'GPU', kind: 'memcpy' },
  { process: ONE_STREAM, device: 'GPU', kind: 'kernel', kindByName: COPIES_AND_MEMSETS },
  { process: ALL_STREAMS, beside: ONE_STREAM, device: 'GPU', kind: 'gpu' },
  { process: timelineProcess('memcpy'), device: 'GPU', kind: 'memcpy' },
  { process: ALL_STREAMS, device: 'GPU', kind: 'kernel' },
];

/** The first rocprof: a process for each API and each GPU, and one for the copies of all GPUs. */
const ROCPROF_PROCESS = /^(COPY|CPU (HIP|HSA) API)$/;
const ROCPROF: readonly Lane[] = [
  // Ranges with a start and a stop, which belong to no thread, have tid 0.
  { process: /^Markers and Ranges$/, kind: 'nvtx', layer: 'ROCTx' },
  { process: /^CPU HIP API$/, kind: 'api', layer: 'HIP API' },
  { process: /^CPU HSA API$/, kind: 'api', layer: 'HSA API' },
  { process: /^CPU KFD API$/, kind: 'api', layer: 'KFD API' },
  {
    process: /^GPU(?<id>\d+)$/,
    beside: ROCPROF_PROCESS,
    device: 'GPU',
    kind: 'kernel',
    kindByName: [[/^"?<barrier packet>/, 'sync']],
  },
  { process: /^GPU (?<stream>Barriers)(?<id>\d+)$/, device: 'GPU', kind: 'sync' },
  {
    process: /^(?<stream>COPY)$/,
    beside: /^(GPU\d+|CPU (HIP|HSA) API)$/,
    device: 'GPU',
    deviceArgument: 'dev-id',
    kind: 'memcpy',
    kindByName: [[/^Fill/, 'memset']],
  },
];

/** All its kernels and copies have the category "Kernel", and a pid and tid of -1. */
const ONNX_RUNTIME: readonly Lane[] = [
  {
    process: /^-1$/,
    category: 'Kernel',
    device: 'GPU',
    streamArgument: 'stream',
    kind: 'kernel',
    kindByName: COPIES_AND_MEMSETS,
  },
];

/** Huawei's msprof, and torch_npu. A task that is no kernel is named for its type. */
const ASCEND_HARDWARE = /^Ascend Hardware(?: \[NPU ?(?<id>\d+)?\])?$/;
const ASCEND_COLLECTIVES = /^(?:Communication|HCCL) \[NPU ?(?<id>\d+)?\]$/;
const ASCEND_TASKS = {
  process: ASCEND_HARDWARE,
  thread: /^(Stream \d+|$)/,
  device: 'NPU',
  kind: 'kernel',
  kindByName: [
    [/^(MEMCPY|SDMA|PCIE_DMA)(_|$)/, 'memcpy'],
    [
      /^(EVENT|NOTIFY|Notify|CAPTURE|MODEL|STREAM|LABEL|MEM_WAIT|MEM_WRITE|WRITE_VALUE|PLACE_HOLDER)_/,
      'sync',
    ],
    [/^PROFIL(ING|ER)_/, 'overhead'],
  ],
} as const;
const ASCEND: readonly Lane[] = [
  // Where collectives have a process of their own, they count there.
  {
    ...ASCEND_TASKS,
    beside: ASCEND_COLLECTIVES,
    kindByName: [[/^hcom_/, 'gpu'], ...ASCEND_TASKS.kindByName],
  },
  ASCEND_TASKS,
  { process: ASCEND_HARDWARE, device: 'NPU', kind: 'gpu' },
  { process: ASCEND_COLLECTIVES, thread: /^(?!.*Aicpu).*Communication$/, device: 'NPU', kind: 'kernel' },
  { process: ASCEND_COLLECTIVES, device: 'NPU', kind: 'gpu' },
  {
    process: /^Overlap Analysis(?: \[NPU ?(?<id>\d+)?\])?$/,
    beside: ASCEND_HARDWARE,
    device: 'NPU',
    kind: 'gpu',
  },
  { process: /^CANN(?: |$)/, beside: ASCEND_HARDWARE, kind: 'api', layer: 'CANN' },
];

/** Meta's accelerator, in PyTorch's traces. One category holds all that it does. */
const MTIA_DEVICE = /(?:^|\[)MTIA (?<id>\d+)\b/;
const MTIA: readonly Lane[] = [
  { process: MTIA_DEVICE, thread: /Submission Queue$/, device: 'MTIA', kind: 'sync' },
  { process: MTIA_DEVICE, thread: /^PACKET$/, device: 'MTIA', kind: 'gpu' },
  {
    process: MTIA_DEVICE,
    category: 'mtia_ccp_events',
    device: 'MTIA',
    kind: 'kernel',
    kindByName: [
      [/^dma/, 'memcpy'],
      [/^event_/, 'sync'],
    ],
  },
];

/** A thread belongs to the first row that it matches. */
export const LANES: readonly Lane[] = [XLA, TENSORFLOW_TIMELINE, ROCPROF, ONNX_RUNTIME, ASCEND, MTIA].flat();
