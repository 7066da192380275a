import type { TimeSpan } from './types.ts';

export function hull(spans: readonly TimeSpan[]): TimeSpan {
  return {
    startNs: Math.min(...spans.map((span) => span.startNs)),
    endNs: Math.max(...spans.map((span) => span.endNs)),
  };
}

export function movedBy({ startNs, endNs }: TimeSpan, byNs: number): TimeSpan {
  return { startNs: startNs + byNs, endNs: endNs + byNs };
}
