// The packets inside a compressed one. They are streamed, so a small packet cannot claim much memory.
import { Malformed } from '../../bytes/malformed.ts';
import { type Chunks, memorySource } from '../../bytes/source.ts';

export async function* inflated(packed: Uint8Array<ArrayBuffer>): Chunks {
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  try {
    for (let piece; (piece = (await reader.read()).value);) yield piece;
  } catch {
    throw new Malformed('deflate data');
  }
}

export async function* unzstded(packed: Uint8Array): Chunks {
  const { unzstd } = await import('../../bytes/zstd.ts');
  yield* unzstd(memorySource(packed).chunks(0), () => {
    throw new Malformed('zstd data');
  });
}
