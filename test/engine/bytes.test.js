import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withRoom } from '../../workers/bytes/arrays.ts';
import { ByteTable } from '../../workers/bytes/byte-table.ts';
import { gunzip } from '../../workers/bytes/gzip.ts';
import { unpackLz4Block } from '../../workers/bytes/lz4.ts';
import { Message } from '../../workers/bytes/protobuf.ts';
import { firstBytes, memorySource } from '../../workers/bytes/source.ts';
import { fileNameIn } from '../../workers/bytes/url.ts';
import { CountedKeys } from '../../workers/trace/counted-keys.ts';
import { protobuf } from '../support/nsight.js';

test('a byte table gives equal ids to equal entries, and only to those', () => {
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.string({ unit: fc.constantFrom('a', 'é'), maxLength: 9 }), fc.nat(2)), {
        size: 'large',
      }),
      (entries) => {
        const table = new ByteTable();
        const known = new Map([['0 ', 0]]);
        for (const [text, tag] of entries) {
          if (!known.has(`${tag} ${text}`)) known.set(`${tag} ${text}`, known.size);
          expect(table.internText(text, tag)).toBe(known.get(`${tag} ${text}`));
          expect(table.text(table.internText(text, tag))).toBe(text);
        }
      },
    ),
  );
});

test('gzip members unpack as one stream, wherever the chunks end', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.uint8Array(), { minLength: 1 }),
      fc.integer({ min: 1, max: 60 }),
      async (members, chunkBytes) => {
        const packed = new Uint8Array(Buffer.concat(members.map((member) => gzipSync(member))));
        const faults = [];
        const unpacked = await firstBytes(
          gunzip(memorySource(packed, chunkBytes).chunks(0), (fault) => faults.push(fault)),
          1e6,
        );
        expect([...unpacked]).toEqual([...Buffer.concat(members)]);
        expect(faults).toEqual([]);
      },
    ),
  );
});

test('gzip output that exactly fills the buffer is whole', async () => {
  const faults = [];
  const chunks = gunzip(memorySource(gzipSync(Buffer.alloc(3 << 20, 7))).chunks(0), (fault) =>
    faults.push(fault),
  );
  expect((await firstBytes(chunks, 1e7)).length).toBe(3 << 20);
  expect(faults).toEqual([]);
});

test('LZ4 matches may overlap their own output, and be long', () => {
  const output = Buffer.alloc(400);
  const end = unpackLz4Block(
    Uint8Array.of(0x2f, 0x61, 0x62, 2, 0, 255, 6, 0x0f, 100, 0, 21, 0x10, 0x21),
    output,
  );
  expect(output.toString('latin1', 0, end)).toBe(`${'ab'.repeat(161)}!`);
});

test.each([[[0x50, 1]], [[0x10, 1, 2, 0]], [[0x10, 1, 0, 0]], [[0x1f, 1, 1, 0, 255, 0]]])(
  'the LZ4 block %j is rejected',
  (block) => {
    expect(() => unpackLz4Block(Uint8Array.from(block), new Uint8Array(64))).toThrow(/LZ4/);
  },
);

test('counted keys are equal for equal ids, and only for those, however the ids are spread', () => {
  const table = new ByteTable();
  const keys = new CountedKeys(table, table.internText('scope'));
  const ids = Array.from({ length: 3000 }, (_, i) => [i, -i - 1, 2 ** 40 + i * 5000]).flat();
  const first = ids.map((id) => keys.keyOf(id));
  expect(ids.map((id) => keys.keyOf(id))).toEqual(first);
  expect(new Set(first).size).toBe(ids.length);
  expect(new Set(new ByteTable().absorb(table.packed())).size).toBe(table.size);
});

test('protobuf varints are exact in all 64 bits', () => {
  fc.assert(
    fc.property(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), (value) => {
      const message = new Message().read(protobuf({ 3: value, 300: 'skipped' }));
      expect(BigInt.asIntN(64, (BigInt(message.high(3)) << 32n) | BigInt(message.low(3)))).toBe(value);
      expect(message.number(3)).toBe(Number(value));
    }),
  );
});

test.each([
  ['https://example.com/runs/a%20b+c.json?token=1', 'a b+c.json'],
  ['https://example.com/100%', '100%'],
  ['https://example.com/', 'example.com'],
])('the file at %s is called %s', (url, name) => {
  expect(fileNameIn(url)).toBe(name);
});

test.each([64, 2 ** 23, 2 ** 24])('columns of %i rows stay the same length as they grow', (rows) => {
  const [bytes, doubles] = [Uint8Array, Float64Array].map((Type) => withRoom(new Type(rows), rows + 1));
  expect(bytes.length).toBeGreaterThanOrEqual(rows * 2);
  expect(doubles.length - bytes.length).toBe(0);
});
