// What reports and exports have in common about which events are shown.
import { CUDA, OPENACC, OS_RUNTIME, OVERHEAD } from '../cuda/calls.ts';

export const LIBRARY_OF_CLASS = new Map([
  [0, CUDA],
  [1, CUDA],
  [3, OVERHEAD],
  [27, OS_RUNTIME],
  [48, OPENACC],
  [103, OVERHEAD],
]);

/** Not calls: a call again with its backtrace (67), and pairs of notes that tracing a library started and stopped. */
export const BOOKKEEPING_CLASSES = new Set([
  67, 6, 7, 8, 9, 10, 11, 31, 32, 33, 34, 35, 36, 45, 46, 55, 56, 68, 69,
]);

/** Reports and exports hold the same things, and name them alike when they are left out. */
export const UNREAD = {
  scheduling: 'thread scheduling events',
  samples: 'CPU samples',
  diagnostics: "the profiler's own messages",
  eventRecords: 'CUDA event records',
  graphCreation: 'CUDA graph creation events',
} as const;
