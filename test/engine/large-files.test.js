import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { writeNsightReport } from '../../bench/traces/nsight-report.ts';
import { memorySource } from '../../workers/bytes/source.ts';
import { firstLookAt } from '../../workers/load/first-look.ts';
import { scratchFolder } from '../support/cli.js';
import { noticesOf, open, rangesOf, X } from '../support/open.js';

const folder = scratchFolder();
afterAll(folder.remove);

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

test('the first look at a report has its names, which come last', async () => {
  const path = join(folder.path, 'report');
  writeNsightReport(path, 100_000);
  const host = { open: memorySource, cores: 1, memoryBytes: Infinity };
  const look = await firstLookAt({ name: 'run', location: readFileSync(path) }, host);
  const names = new Set(rangesOf(await open(readFileSync(path))).map(({ name }) => name));
  expect(look.ranges.label.length).toBeGreaterThan(1000);
  expect(look.ranges.label.length).toBeLessThan(50_000);
  expect(rangesOf(look).filter(({ name }) => !names.has(name))).toEqual([]);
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
