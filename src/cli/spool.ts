import { mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Chunks } from '../../workers/bytes/source.ts';

let folder: string | undefined;
let fileCount = 0;

function makeFolder(): string {
  const path = mkdtempSync(join(tmpdir(), 'rangescope-'));
  process.once('exit', () => rmSync(path, { recursive: true, force: true }));
  // A signal that nothing handles would end the process with no `exit` event.
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => {
      if (process.listenerCount(signal) === 0) process.exit(128 + constants.signals[signal]);
    });
  }
  return path;
}

/** Writes a stream to a file that lasts as long as the process, and gives its path. */
export async function spool(chunks: Chunks): Promise<string> {
  const path = join((folder ??= makeFolder()), String(fileCount++));
  await writeFile(path, chunks);
  return path;
}
