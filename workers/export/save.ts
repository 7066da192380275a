import { type Counts, countsOf } from '../query/counts.ts';
import { writeSaved } from '../saved/write.ts';
import type { TimeSpan, Trace } from '../trace/types.ts';
import { repack, type SaveOptions } from './repack.ts';
import type { Scrubber } from './scrubber.ts';

/** What went into a file. */
export interface Inventory {
  readonly title: string;
  readonly counts: Counts;
  readonly trackCount: number;
  readonly span: TimeSpan;
  /** How many distinct pieces of text were changed to leave out private details. */
  readonly scrubbed: number;
}

export interface Saved extends Inventory {
  readonly blob: Blob;
}

export function inventoryOf(trace: Trace, scrubber?: Scrubber): Inventory {
  return {
    title: trace.title,
    counts: countsOf(trace),
    trackCount: trace.tracks.filter(({ rowCount }) => rowCount > 0).length,
    span: trace.span,
    scrubbed: scrubber?.changes ?? 0,
  };
}

export async function save(
  whole: Trace,
  options: SaveOptions,
  onProgress?: (fraction: number) => void,
): Promise<Saved> {
  const repacked = repack(whole, options);
  const blob = await writeSaved(repacked, onProgress);
  return { blob, ...inventoryOf(repacked.trace, repacked.scrubber) };
}
