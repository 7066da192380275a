import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { memorySource } from '../../workers/bytes/source.ts';
import { firstLookAt } from '../../workers/load/first-look.ts';
import { noticesOf, open, rangesOf, X } from '../support/open.js';

const events = Array.from({ length: 60_000 }, (_, i) => X(`op ${(i * 7919) % 60_000}`, i * 10, 5));
const json = Buffer.from(JSON.stringify({ traceEvents: events }));
const packed = gzipSync(json);

test.each([
  ['plain', json],
  ['gzipped', packed],
])("the first look at a %s file holds the file's first events, and no others", async (_, bytes) => {
  const host = { open: memorySource, cores: 1, memoryBytes: Infinity };
  const names = rangesOf(await firstLookAt({ name: 'run', location: bytes }, host)).map(({ name }) => name);
  expect(names.length).toBeGreaterThan(1000);
  expect(names.length).toBeLessThan(events.length / 2);
  expect(names).toEqual(events.slice(0, names.length).map(({ name }) => name));
});

test.each([
  ['whole', packed, {}],
  ['cut', packed.subarray(0, packed.length >> 1), { 'cut-short': 1 }],
])('a %s gzip file reads the same when a helper unpacks it', async (_, bytes, notices) => {
  const [alone, helped] = [await open(bytes), await open(bytes, { sliceBytes: 1 << 16 })];
  expect(helped.ranges.startNs).toEqual(alone.ranges.startNs);
  expect(helped.ranges.startNs.length).toBeGreaterThan(20_000);
  expect(noticesOf(helped)).toEqual(notices);
});
