import type { Layout } from './layout.ts';
import type { Payload } from './payload.ts';

export interface Header {
  readonly lastNs: number;
  readonly pid: bigint;
  /** Recording began when the capture tool connected, not when the program started. */
  readonly isOnDemand: boolean;
  readonly program: string;
  /** Lines that describe the machine, `User: NAME@HOST` among them. */
  readonly host: string;
  /** The program's start, in Unix time; 0 in a capture converted from another format. */
  readonly startSeconds: bigint;
  /** Its `tid` is 0 if there was none. */
  readonly crash: { readonly tid: bigint; readonly timeNs: number; readonly textKey: bigint };
}

/** Packages hold dies, which hold cores, which hold hardware threads. Each starts with its id. */
function skipCpus(payload: Payload, levels: number): void {
  payload.each(() => {
    payload.skip(4);
    if (levels > 1) skipCpus(payload, levels - 1);
  });
}

export function readHeader(payload: Payload, layout: Layout): Header {
  payload.skip(layout.hasQueueDelay ? 24 : 16); // The timer's delay, resolution and scale.
  const lastNs = payload.time();
  const framesMissed = payload.u64();
  const pid = payload.u64();
  payload.skip(25); // The sampling period and the CPU's make.
  const isOnDemand = layout.hasOnDemandFlag ? payload.u8() !== 0 : framesMissed !== 0n;
  payload.skipList(1); // The capture's name.
  const program = payload.text();
  const startSeconds = payload.u64();
  payload.skip(8); // When the program was built.
  const host = payload.text();
  skipCpus(payload, layout.hasCpuDies ? 4 : 3);
  const crash = { tid: payload.u64(), timeNs: payload.time(), textKey: payload.u64() };
  payload.skip(4); // The crash's call stack.
  return { lastNs, pid, isOnDemand, program, host, startSeconds, crash };
}
