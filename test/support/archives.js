import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { packTar } from 'modern-tar';
import { bytesOf } from './bytes.js';

export async function zip(members, options) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [name, content] of Object.entries(members))
    await writer.add(name, new Uint8ArrayReader(bytesOf(content)));
  return writer.close();
}

export function tar(members) {
  return packTar(
    Object.entries(members).map(([name, content]) => ({
      header: { name, size: bytesOf(content).length },
      body: bytesOf(content),
    })),
  );
}

/** The mark and header of a frame that states no size and has no sum. */
export const ZSTD_START = Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x58);

/** A block stored as it is or, with `repeats`, one that is a run of its single byte. */
export function zstdBlock(content, { repeats, isLast = false } = {}) {
  const header = Buffer.alloc(3);
  header.writeUIntLE((repeats ?? content.length) * 8 + (repeats ? 2 : 0) + Number(isLast), 0, 3);
  return Buffer.concat([header, Buffer.from(content, 'latin1')]);
}

/** One frame of blocks that are stored as they are. */
export function zstdFrame(content, blockBytes = 1000) {
  const bytes = bytesOf(content);
  const pieces = [ZSTD_START];
  for (let at = 0; at < bytes.length; at += blockBytes)
    pieces.push(zstdBlock(bytes.subarray(at, at + blockBytes), { isLast: at + blockBytes >= bytes.length }));
  return Buffer.concat(pieces);
}
