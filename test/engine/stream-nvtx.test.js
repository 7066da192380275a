import { expect, test } from 'vitest';
import { byName, noticesOf, rangesOf, seriesOf } from '../support/open.js';
import { openStream, record } from '../support/stream.js';
import { statsOf } from '../support/stats.js';

test('mark', async () => {
  const trace = await openStream([
    record('mark', 5, { name: 'a' }),
    record('mark', 12, { name: 'b', domain: 3 }),
  ]);
  expect(rangesOf(trace)).toMatchObject([
    { name: 'a', startNs: 0, path: 'Process 1 > Thread 1 > NVTX' },
    { name: 'b', startNs: 7, path: 'Process 1 > Thread 1 > Domain 3' },
  ]);
  expect(statsOf(trace).counts).toMatchObject({ instants: 2, ranges: 0 });
});

test('push and pop', async () => {
  const trace = await openStream([
    record('push', 0, { name: 'outer' }),
    record('push', 1, { name: 'crossing', domain: 2 }),
    record('push', 2, { name: 'other thread', tid: 2 }),
    record('push', 3, { name: 'inner', domain: 0 }),
    record('pop', 5),
    record('pop', 10),
    record('pop', 20, { domain: 2 }),
    record('pop', 30, { tid: 2 }),
  ]);
  expect(byName(trace)).toMatchObject({
    // The innermost range around `inner` on its thread is in the other domain.
    outer: { kind: 'nvtx', durNs: 10, selfNs: 10 },
    inner: { durNs: 2, parent: 'outer' },
    crossing: { durNs: 19, selfNs: 17, parent: null },
    'other thread': { durNs: 28 },
  });
  expect(trace.notices).toEqual([]);
});

test('start and end', async () => {
  const trace = await openStream([
    record('rangeStart', 0, { id: 2n ** 64n - 2n, name: 'a' }),
    record('rangeStart', 5, { id: 2n ** 64n - 3n, name: 'b' }),
    record('rangeStart', 6, { id: 2n ** 64n - 2n, name: 'other process', pid: 2 }),
    record('rangeEnd', 10, { id: 2n ** 64n - 2n, tid: 7 }),
    record('rangeEnd', 30, { id: 2n ** 64n - 3n }),
    record('rangeEnd', 40, { id: 2n ** 64n - 2n, pid: 2 }),
  ]);
  expect(byName(trace)).toMatchObject({
    a: { durNs: 10, path: 'Process 1 > Thread 1 > NVTX' },
    b: { durNs: 25, depth: 1, parent: null },
    'other process': { durNs: 34 },
  });
});

test('domains', async () => {
  const trace = await openStream([
    ...[1, 2].flatMap((pid) => [
      record('push', 0, { pid, domain: 5, name: 'x' }),
      record('pop', pid, { pid, domain: 5 }),
    ]),
    record('domain', undefined, { domain: 5, name: 'NCCL' }),
    record('domain', undefined, { domain: 5, name: 'cuDF', pid: 2 }),
    record('domainDestroy', 9, { domain: 5 }),
  ]);
  expect(statsOf(trace).names.map(({ domain, totalNs }) => [domain, totalNs])).toEqual([
    ['cuDF', 2],
    ['NCCL', 1],
  ]);
  expect(byName(trace)['NCCL destroyed']).toMatchObject({ startNs: 9, path: 'Process 1 > Resources' });
});

test('categories', async () => {
  const trace = await openStream([
    record('mark', 0, { name: 'named', category: 3 }),
    record('mark', 0, { name: 'in another domain', category: 3, domain: 1 }),
    record('category', undefined, { category: 3, name: 'Loading' }),
  ]);
  expect(rangesOf(trace).map(({ category }) => category)).toEqual(['Loading', 'Category 3']);
});

test('registered strings', async () => {
  const trace = await openStream([
    record('mark', 0, { name: 7 }),
    record('mark', 1, { name: '7' }),
    record('mark', 2, { name: 8 }),
    record('string', undefined, { id: 7, text: 'registered' }),
    record('string', undefined, { id: 8, text: 'theirs', pid: 2 }),
  ]);
  expect(rangesOf(trace).map(({ name }) => name)).toEqual(['registered', '7', 'string 8']);
  expect(noticesOf(trace)).toEqual({ 'missing-string': 1 });
});

test('colours', async () => {
  const trace = await openStream(
    [0xff102030, 0x000000ff, 0xff000000, undefined].map((color, t) => record('mark', t, { color })),
  );
  expect(rangesOf(trace).map(({ colour }) => colour)).toEqual([0x102030, 0xff, 0, undefined]);
});

test('payloads', async () => {
  const payloads = {
    uint64: 2n ** 64n - 1n,
    int64: -(2n ** 63n),
    double: 0.1,
    uint32: 4294967295,
    int32: -1,
    float: 'nan',
  };
  const trace = await openStream(
    Object.entries(payloads).map(([payloadType, payload], t) =>
      record('mark', t, { name: 'p', payload, payloadType }),
    ),
  );
  expect(rangesOf(trace).map(({ args }) => [args['payload type'], args.payload])).toEqual(
    Object.entries(payloads).map(([type, value]) => [type, String(value)]),
  );
  expect(seriesOf(trace)).toEqual({
    p: [
      [0, 2 ** 64],
      [1, -(2 ** 63)],
      [2, 0.1],
      [3, 4294967295],
      [4, -1],
    ],
  });
  expect(statsOf(trace).counts.counterSamples).toBe(0);
});

test('thread names', async () => {
  const trace = await openStream([
    record('thread', undefined, { name: 'first' }),
    record('mark', 0, { name: 'a' }),
    record('thread', undefined, { name: 4 }),
    record('string', undefined, { id: 4, text: 'Trainer' }),
    record('process', undefined, { name: 'python' }),
  ]);
  expect(byName(trace).a.path).toBe('python > Trainer > NVTX');
});

test('resource names', async () => {
  const trace = await openStream([
    record('resource', 0, { id: 1, name: 'queue', type: 65537, object: '0x7f00' }),
    record('resourceDestroy', 8, { id: 1 }),
  ]);
  expect(byName(trace)).toMatchObject({
    'queue named': { startNs: 0, args: { type: '65537', object: '0x7f00' } },
    'queue destroyed': { startNs: 8 },
  });
});

test('counters', async () => {
  const trace = await openStream([
    record('counter', 4, { name: 'depth', value: 2 }),
    record('counter', 0, { name: 'depth', value: 1, tid: 2 }),
    record('counter', 6, { name: 'depth', value: null }),
    record('counter', 2, { name: 'bytes', value: 'inf', domain: 1 }),
  ]);
  expect(seriesOf(trace)).toEqual({
    depth: [
      [0, 1],
      [4, 2],
      [6, NaN],
    ],
    bytes: [[2, NaN]],
  });
  expect(noticesOf(trace)).toEqual({ 'counter-gap': 1 });
});
