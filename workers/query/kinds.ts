// What ranges stand for, whichever format they came from.
import type { Kind, Style } from '../trace/types.ts';

export const GPU_WORK: ReadonlySet<Kind> = new Set(['kernel', 'memcpy', 'memset', 'graph']);
const NOT_WORK: ReadonlySet<Kind> = new Set(['os', 'sync', 'overhead', 'lock', 'frame', 'submit', 'pause']);

/** Omniverse Kit's names for doing nothing. */
export const IDLE_ZONES = [
  'Coroutine yield',
  'Waiting...',
  'Running fiber',
  'Wait for task',
  'Thread waiting...',
];

export const ACTIVITIES = ['cpu', 'gpu', 'other'] as const;
export type Activity = (typeof ACTIVITIES)[number];

export function activityOf({ kind, category }: Style): Activity {
  if (GPU_WORK.has(kind) || kind === 'gpu') return 'gpu';
  // PyTorch's profiler marks its own session with a range of that category.
  return NOT_WORK.has(kind) || category === 'Trace' ? 'other' : 'cpu';
}

export function isAnnotation({ kind, category }: Style): boolean {
  return kind === 'nvtx' || category === 'user_annotation';
}

export function isCommunication(kernelName: string): boolean {
  return /[nr]ccl/i.test(kernelName);
}

export function isIdleZone(name: string): boolean {
  return IDLE_ZONES.includes(name);
}
