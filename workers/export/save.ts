import { type Counts, countsOf } from '../query/counts.ts';
import { writeSaved } from '../saved/write.ts';
import type { TimeSpan, Trace } from '../trace/types.ts';
import { repack, type SaveOptions } from './repack.ts';

/** A saved capture, and what went into it. */
export interface Saved {
  readonly blob: Blob;
  readonly title: string;
  readonly counts: Counts;
  readonly trackCount: number;
  readonly span: TimeSpan;
  /** How many distinct pieces of text were changed to leave out private details. */
  readonly scrubbed: number;
}

export async function save(
  whole: Trace,
  options: SaveOptions,
  onProgress?: (fraction: number) => void,
): Promise<Saved> {
  const repacked = repack(whole, options);
  const { trace, scrubber } = repacked;
  const blob = await writeSaved(repacked, onProgress);
  const trackCount = trace.tracks.filter(({ rowCount }) => rowCount > 0).length;
  return {
    blob,
    title: trace.title,
    counts: countsOf(trace),
    trackCount,
    span: trace.span,
    scrubbed: scrubber?.changes ?? 0,
  };
}
