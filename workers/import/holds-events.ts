import type { TraceBuilder } from '../trace/builder.ts';

/** A broken file that gave none is refused, and not opened empty. */
export function holdsEvents(builder: TraceBuilder): boolean {
  const { ranges, edges, asyncEdges, samples, frameMarks, lockCalls, memoryCalls } = builder;
  return [ranges, edges.rows, asyncEdges, samples, frameMarks, lockCalls, memoryCalls].some(
    ({ chunks }) => chunks.length > 0,
  );
}
