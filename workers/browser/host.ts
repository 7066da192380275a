import { wrap } from 'comlink';
import type { Chunks } from '../bytes/source.ts';
import { type HelperApi, helperOver, type Host } from '../host.ts';
import { Refusal } from '../refusal.ts';
import { type BrowserLocation, browserSource } from './sources.ts';

/** A browser keeps blobs outside the page's memory, and moves large ones to disk. */
async function spool(chunks: Chunks): Promise<Blob> {
  const pieces: Blob[] = [];
  for await (const chunk of chunks) pieces.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
  const blob = new Blob(pieces);
  // A blob for which there was no room shows it only when it is read.
  await blob
    .slice(-1)
    .arrayBuffer()
    .catch((cause: unknown) => {
      throw new Refusal('The browser has no room to unpack it. Unpack it, then open the folder.', { cause });
    });
  return blob;
}

export const browserHost: Host<BrowserLocation> = {
  open: browserSource,
  spool,
  cores: navigator.hardwareConcurrency,
  startHelper() {
    const worker = new Worker(new URL('./helper.worker.ts', import.meta.url), { type: 'module' });
    const died = new Promise<never>((_, reject) => {
      worker.addEventListener('error', () =>
        reject(new Refusal('A worker stopped. Reload the page and try again.')),
      );
    });
    return helperOver(wrap<HelperApi<BrowserLocation>>(worker), died, () => worker.terminate());
  },
};
