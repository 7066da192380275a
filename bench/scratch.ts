import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A new folder that goes when the benchmark ends. A browser may still be writing to it then. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'rangescope-scratch-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
