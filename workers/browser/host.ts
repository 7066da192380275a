import { wrap } from 'comlink';
import type { Chunks } from '../bytes/source.ts';
import { type HelperApi, helperOver, type Host } from '../host.ts';
import { Refusal } from '../refusal.ts';
import { type BrowserLocation, browserSource } from './sources.ts';

/** Only Chromium tells, and only on https and loopback. */
const USUAL_MEMORY_GIB = 8;
const { deviceMemory = USUAL_MEMORY_GIB } = navigator as { deviceMemory?: number };
/** On Linux, Chromium allows a page this much, written to or not, and may end one that reaches it. */
const PAGE_LIMIT_GIB = deviceMemory > 16 ? 16 : 8;

/** A browser keeps blobs outside the page's memory. Chromium has room for a larger one from a stream than from pieces. */
async function spool(chunks: Chunks): Promise<Blob> {
  const iterator = chunks[Symbol.asyncIterator]();
  let failure: unknown;
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await iterator
        .next()
        .catch((error: unknown) => Promise.reject((failure = error)));
      if (done) controller.close();
      else controller.enqueue(value.slice());
    },
  });
  try {
    return await new Response(stream).blob();
  } catch (cause) {
    // `blob` hides the stream's own error.
    throw (
      failure ??
      new Refusal('The browser has no room to unpack it. Unpack it, then open the folder.', { cause })
    );
  }
}

export const browserHost: Host<BrowserLocation> = {
  open: browserSource,
  spool,
  cores: navigator.hardwareConcurrency,
  memoryBytes: Math.min(deviceMemory, PAGE_LIMIT_GIB) * 2 ** 30,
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
