import {
  Z_BUF_ERROR,
  Z_NO_FLUSH,
  Z_OK,
  Z_STREAM_END,
  ZStream,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
} from 'pako';
import { Malformed } from './malformed.ts';
import { CHUNK_BYTES, type Chunks, type Fault } from './source.ts';

const GZIP_WINDOW_BITS = 16 + 15;

/** Deflate cannot pack more than this many bytes into one. */
const MAX_RATIO = 1032;

/** Unpacks one whole member whose size is known, and checks its sum. */
export async function unpackGzipMember(packed: Uint8Array, rawBytes: number): Promise<Uint8Array> {
  if (rawBytes > packed.length * MAX_RATIO) throw new Malformed('gzip size');
  const output = new Uint8Array(rawBytes);
  const { readable, writable } = new DecompressionStream('gzip');
  const writer = writable.getWriter();
  // Their failures reach the reader too.
  void Promise.allSettled([writer.write(packed as Uint8Array<ArrayBuffer>), writer.close()]);
  let length = 0;
  try {
    for (const reader = readable.getReader(); ;) {
      const { value } = await reader.read();
      if (!value) break;
      output.set(value, length);
      length += value.length;
    }
  } catch {
    throw new Malformed('gzip member');
  }
  if (length < rawBytes) throw new Malformed('gzip size');
  return output;
}

/** Unpacks every member of a gzip stream. At a fault it yields what came before, and reports it. */
export async function* gunzip(packed: Chunks, onFault: (fault: Fault) => void): Chunks {
  const stream = new ZStream();
  zlibInflateInit2(stream, GZIP_WINDOW_BITS);
  stream.output = new Uint8Array(CHUNK_BYTES);
  let insideMember = false;
  for await (const chunk of packed) {
    stream.input = chunk;
    stream.next_in = 0;
    stream.avail_in = chunk.length;
    do {
      // Tapes and block devices pad a file with zeros, which gzip itself passes over.
      while (!insideMember && stream.avail_in > 0 && chunk[stream.next_in] === 0) {
        stream.next_in++;
        stream.avail_in--;
      }
      insideMember ||= stream.avail_in > 0;
      stream.next_out = 0;
      stream.avail_out = CHUNK_BYTES;
      const status = zlibInflate(stream, Z_NO_FLUSH);
      if (stream.next_out > 0) yield stream.output.subarray(0, stream.next_out);
      if (status === Z_STREAM_END) {
        insideMember = false;
        zlibInflateReset(stream);
      } else if (status !== Z_OK && status !== Z_BUF_ERROR) {
        onFault('damaged');
        return;
      }
    } while (stream.avail_in > 0 || stream.avail_out === 0);
  }
  if (insideMember) onFault('cut');
}

const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0);

/** Frames bare deflate data, as zip holds it, so that `gunzip` unpacks it and checks its sum and size. */
export async function* framedAsGzip(deflated: Chunks, { crc, size }: { crc: number; size: number }): Chunks {
  yield GZIP_HEADER;
  yield* deflated;
  yield new Uint8Array(Uint32Array.of(crc, size).buffer);
}
