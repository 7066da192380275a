import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { packTar } from 'modern-tar';

function bytesOf(content) {
  if (content instanceof Uint8Array) return new Uint8Array(content);
  return new TextEncoder().encode(typeof content === 'string' ? content : JSON.stringify(content));
}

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

/** One frame of blocks that are stored as they are. */
export function zstdFrame(content, blockBytes = 1000) {
  const bytes = bytesOf(content);
  const pieces = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58])];
  for (let at = 0; at < bytes.length; at += blockBytes) {
    const block = bytes.subarray(at, at + blockBytes);
    const header = Buffer.alloc(3);
    header.writeUIntLE(block.length * 8 + Number(at + blockBytes >= bytes.length), 0, 3);
    pieces.push(header, block);
  }
  return Buffer.concat(pieces);
}
