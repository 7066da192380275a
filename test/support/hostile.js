// Small files that would take hours, or all of memory, if they were taken at their word.
import { deflateSync, gunzipSync, gzipSync } from 'node:zlib';
import { encodePrefix, PREFIX_BYTES } from '../../workers/saved/head.ts';
import { tar, zip, ZSTD_START, zstdBlock } from './archives.js';
import { pftrace } from './pftrace.js';
import { protobuf, varint } from './protobuf.js';
import { SAMPLES, smallDatabase } from './samples.js';
import { EVERYTHING, payloadOf, packed, u64 } from './tracy.js';

const HUGE = 2n ** 60n;
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')));
const repeated = (part, count) => Buffer.alloc(part.length * count, part);

/** `start`, then `filler` for so many gibibytes. */
export function gzipBomb(start, filler, gibibytes = 4) {
  return bytes(gzipSync(start), repeated(gzipSync(Buffer.alloc(8 << 20, filler)), gibibytes * 128));
}

/** 1.5 GiB of the filler, packed too loosely to count as a bomb. */
export function endlessGzip(start, filler) {
  return bytes(gzipSync(start), repeated(gzipSync(Buffer.alloc(8 << 20, filler), { level: 1 }), 192));
}

export function zstdBomb(start, filler, gibibytes = 4) {
  const run = zstdBlock(filler, { repeats: 128 << 10 });
  return bytes(ZSTD_START, zstdBlock(start), repeated(run, gibibytes * 8192));
}

/** Lists more strings than it will ever get to the end of, and all of them empty. */
export function tracyBomb() {
  const payload = payloadOf('0.13.1', {});
  const lastList = payload.lastIndexOf('a.c') - 12;
  const first = Buffer.alloc(65536);
  bytes(payload.subarray(0, lastList), u64(2 ** 39)).copy(first);
  const sized = (block) => bytes(u64(block.length).subarray(0, 4), block);
  const zeros = repeated(sized(zstdBlock('\0', { repeats: 65536 })), 100_000);
  return bytes('tZst', sized(bytes(ZSTD_START, zstdBlock(first))), zeros);
}

export function perfettoBomb(field) {
  const padding = repeated(protobuf({ 1: { 900: Buffer.alloc(1 << 20) } }), 16);
  const packet = field === 50 ? deflateSync(padding) : zstdBomb('\n\x80\x80\x80\x7f', '\0');
  return bytes(SAMPLES.perfetto, repeated(pftrace({ [field]: packet }), 100));
}

/** The sample's saved capture, with its head changed. */
export function savedWith(change) {
  const end = PREFIX_BYTES + SAMPLES.saved.readUInt32LE(12);
  const head = JSON.parse(gunzipSync(SAMPLES.saved.subarray(PREFIX_BYTES, end)));
  change(head);
  const raw = Buffer.from(JSON.stringify(head));
  const block = gzipSync(raw);
  return bytes(encodePrefix({ packed: block.length, raw: raw.length }), block, SAMPLES.saved.subarray(end));
}

/** A file of each binary format in which the first length that matters is 2^60. */
export const HUGE_LENGTHS = {
  perfetto: () => bytes(pftrace({ 60: { 1: 1 } }), '\n', varint(HUGE)),
  report: () =>
    bytes('NVIDIA Tegra Profiler Report 1.QDTEXT00\0\0', varint(HUGE), varint(HUGE), u64(HUGE), 'U3w[END]'),
  tracy() {
    const payload = payloadOf('0.13.1', EVERYTHING);
    payload.set(u64(HUGE), payload.indexOf('game @ noon') - 8);
    return packed(payload);
  },
  saved: () => savedWith(({ blocks }) => (blocks.labels.raw = Number(HUGE))),
  zstd: () => bytes('\x28\xb5\x2f\xfd\xe0', u64(HUGE), zstdBlock('[]')),
  async zip() {
    const archive = Buffer.from(await zip({ a: '[]' }, { zip64: true, extendedTimestamp: false }));
    const extra = archive.indexOf('\x01\0', archive.indexOf('PK\x01\x02') + 46);
    for (const at of [4, 12]) archive.set(u64(HUGE), extra + at);
    return archive;
  },
  async tar() {
    const archive = Buffer.from(await tar({ a: 'x' }));
    archive.fill(0, 124, 136).fill(0x80, 124, 125).fill(' ', 148, 156).writeBigUInt64BE(HUGE, 128);
    const sum = archive.subarray(0, 512).reduce((a, b) => a + b);
    archive.write(`${sum.toString(8).padStart(6, '0')}\0`, 148);
    return archive;
  },
};

/** A mangled C++ name that doubles so many times as it is spelled out. */
export function doublingName(times) {
  const earlier = Array.from({ length: times }, (_, i) => `S${i.toString(36).toUpperCase()}_`);
  return `_Z1f1AIiiE${earlier.map((last) => `S_I${last}${last}E`).join('')}`;
}

export const ENDLESS = 'WITH RECURSIVE r(start) AS (SELECT 1 UNION ALL SELECT start FROM r) SELECT * FROM r';

/** The table's root, and each page below it, has the next for every one of its children. */
export async function databaseOfOnePage(table) {
  const rows = Array.from({ length: 12 }, (_, start) => ({ start, text: 'x'.repeat(400) }));
  const file = Buffer.from(await smallDatabase({ StringIds: [], [table]: rows }));
  const [ROOT, LEVELS, CELLS] = [3, 8, 40];
  for (let number = ROOT; number < ROOT + LEVELS; number++) {
    const page = file.subarray((number - 1) * 512, number * 512).fill(0);
    page[0] = 5;
    [CELLS, 500].forEach((field, i) => page.writeUInt16BE(field, 3 + i * 2));
    for (let cell = 0; cell < CELLS; cell++) page.writeUInt16BE(500, 12 + cell * 2);
    for (const at of [8, 500]) page.writeUInt32BE(number + 1, at);
  }
  return file;
}
