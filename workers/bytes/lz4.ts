import { viewOf } from './arrays.ts';
import { Malformed } from './malformed.ts';

const MIN_MATCH = 4;
const LONG_COPY = 128;
const WORD = 4;

/** No LZ4 block grows by more than this: one length byte stands for 255 bytes. */
export const LZ4_MAX_RATIO = 255;

/**
 * Unpacks one bare LZ4 block into `output` at `start`, and returns where it ends.
 * Matches may reach back before `start`, into the blocks unpacked there earlier.
 * It copies whole words, so up to three bytes of `output` past the end may change.
 */
export function unpackLz4Block(block: Uint8Array, output: Uint8Array, start = 0): number {
  const [source, target] = [viewOf(block), viewOf(output)];
  const [blockEnd, outputEnd] = [block.length, output.length];
  let from = 0;
  let to = start;
  while (from < blockEnd) {
    const token = block[from++];
    let literals = token >> 4;
    for (let more = literals === 15; more && from < blockEnd; more = block[from++] === 255)
      literals += block[from];
    if (from + literals > blockEnd || to + literals > outputEnd) throw new Malformed('LZ4 overrun');
    if (literals < LONG_COPY && from + literals + WORD <= blockEnd && to + literals + WORD <= outputEnd) {
      for (let i = 0; i < literals; i += WORD) target.setInt32(to + i, source.getInt32(from + i, true), true);
    } else {
      output.set(block.subarray(from, from + literals), to);
    }
    from += literals;
    to += literals;
    if (from === blockEnd) break;

    const distance = block[from] | (block[from + 1] << 8);
    from += 2;
    let length = token & 15;
    for (let more = length === 15; more && from < blockEnd; more = block[from++] === 255)
      length += block[from];
    const end = to + length + MIN_MATCH;
    if (from > blockEnd || distance === 0 || distance > to || end > outputEnd) {
      throw new Malformed('LZ4 match out of bounds');
    }
    if (distance >= WORD && end + WORD <= outputEnd) {
      for (; to < end; to += WORD) target.setInt32(to, target.getInt32(to - distance, true), true);
    } else {
      for (; to < end; to++) output[to] = output[to - distance];
    }
    to = end;
  }
  return to;
}
