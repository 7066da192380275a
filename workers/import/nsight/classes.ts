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

/** Not calls: notes that tracing started or stopped (6 to 11, 31, 32), and a call again with its backtrace (67). */
export const BOOKKEEPING_CLASSES = new Set([6, 7, 8, 9, 10, 11, 31, 32, 67]);

/** Reports and exports hold the same things, and name them alike when they are left out. */
export const UNREAD = {
  scheduling: 'thread scheduling events',
  samples: 'CPU samples',
  diagnostics: "the profiler's own messages",
  eventRecords: 'CUDA event records',
  graphCreation: 'CUDA graph creation events',
} as const;
