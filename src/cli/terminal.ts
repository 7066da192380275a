import { once } from 'node:events';
import type { Notice } from '../../workers/trace/types.ts';
import { formatCount } from '../format.ts';
import { harmless, tableLines } from '../reports/text-table.ts';

const WRITE_BATCH_CHARACTERS = 1 << 16;

export function printNotices(notices: readonly Notice[]): void {
  for (const { message, count } of notices) {
    process.stderr.write(`Notice (${formatCount(count)}): ${harmless(message)}\n`);
  }
}

/** Writes to standard output without ever holding all the text. */
export async function print(pieces: Iterable<string>): Promise<void> {
  let batch = '';
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < WRITE_BATCH_CHARACTERS) continue;
    if (!process.stdout.write(batch)) await once(process.stdout, 'drain');
    batch = '';
  }
  process.stdout.write(batch);
}

/** A table after an empty line, or nothing if it has no rows. */
export function section(
  headings: readonly string[],
  rows: readonly (readonly string[])[],
  rightAligned: number,
): string[] {
  return rows.length > 0 ? ['\n', ...tableLines([headings, ...rows], rightAligned)] : [];
}
