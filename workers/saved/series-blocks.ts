import type { TimeSpan } from '../trace/types.ts';
import { BLOCK_ROWS, type Head } from './head.ts';

export function runningTotals(sizes: readonly number[], start = 0): number[] {
  return [start, ...sizes.map((size) => (start += size))];
}

/** The blocks of ranges, or of samples, and the series (lanes or counters) whose rows they hold. */
export class SeriesBlocks {
  readonly firstRows: number[];

  constructor(
    readonly blocks: Head['blocks']['ranges'],
    seriesSizes: readonly number[],
  ) {
    this.firstRows = runningTotals(seriesSizes);
  }

  /** The blocks with the series' rows that start within the span, and with the row before them. */
  under(series: number, { startNs, endNs }: TimeSpan): number[] {
    const [firstRow, endRow] = [this.firstRows[series], this.firstRows[series + 1]];
    const found: number[] = [];
    for (let block = Math.floor(firstRow / BLOCK_ROWS); block * BLOCK_ROWS < endRow; block++) {
      const firstNs = block * BLOCK_ROWS < firstRow ? -Infinity : this.blocks[block].firstNs;
      if (firstNs > endNs && found.length > 0) break;
      if (firstNs < startNs) found.length = 0;
      found.push(block);
    }
    return found;
  }
}

export function rangeBlocksOf({ blocks, tracks }: Head): SeriesBlocks {
  return new SeriesBlocks(
    blocks.ranges,
    tracks.flatMap(({ lanes }) => lanes),
  );
}

export function sampleBlocksOf({ blocks, tracks }: Head): SeriesBlocks {
  return new SeriesBlocks(
    blocks.samples,
    tracks.map(({ samples }) => samples),
  );
}
