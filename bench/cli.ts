import { once } from 'node:events';
import type { Readable } from 'node:stream';

export const CLI = 'dist/cli/main.js';

/** A command that serves prints its address first. */
export async function addressOf(server: { readonly stdout: Readable }): Promise<string> {
  const [printed] = await once(server.stdout, 'data');
  return String(printed).trim();
}
