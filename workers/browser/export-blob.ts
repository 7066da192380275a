import { type ExportEnding, startExport } from '../export/export.ts';
import type { SaveOptions } from '../export/repack.ts';
import type { Trace } from '../trace/types.ts';

/** The browser takes a chunk at a time and keeps the blob itself, on disk when it is large. */
export async function exportBlob(
  trace: Trace,
  ending: ExportEnding,
  options: SaveOptions,
  onProgress: (fraction: number) => void,
) {
  const file = await startExport(trace, ending, options, onProgress);
  const chunks = file.chunks[Symbol.iterator]();
  const plain = new ReadableStream<Uint8Array<ArrayBuffer>>({
    pull(controller) {
      const { done, value } = chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  const blob = await new Response(
    ending === '.json.gz' ? plain.pipeThrough(new CompressionStream('gzip')) : plain,
  ).blob();
  return { blob, ...file.describe() };
}
