import { gzipSync } from 'node:zlib';
import { range } from 'd3';
import { expect, test } from 'vitest';
import { save } from '../../workers/export/save.ts';
import { globalId, makeExport, makeReport } from '../support/nsight.js';
import { noticesOf, openNamed, rangesOf, X } from '../support/open.js';

const steps = (count, more) => range(count).map((i) => X(`op ${i % 7}`, 1.7e15 + i * 10, 5, more));
const json = (traceEvents, more) => JSON.stringify({ ...more, traceEvents });
const EVENTS = steps(300);
const TRACE = json(EVENTS);

async function opened(entries, options) {
  const trace = await openNamed(entries, options);
  return {
    title: trace.title,
    ranges: rangesOf(trace).length,
    copies: noticesOf(trace)['duplicate-file'] ?? 0,
  };
}

test.each([
  ['its gzip', 'x.json.gz', gzipSync(TRACE)],
  ['a copy under another name', 'download (1).json', TRACE],
  ['a copy in another order and layout', 'sorted.json', JSON.stringify(EVENTS.toReversed(), null, 1)],
  ['a copy that is cut short', 'x.json.part', TRACE.slice(0, TRACE.length / 2)],
])('a trace beside %s counts once', async (_, name, copy) => {
  for (const sliceBytes of [undefined, 2000]) {
    const entries = [
      ['x.json', TRACE],
      [name, copy],
    ];
    expect(await opened(entries, { sliceBytes })).toMatchObject({ ranges: 300, copies: 1 });
    expect(await opened(entries.toReversed(), { sliceBytes })).toMatchObject({ ranges: 300, copies: 1 });
  }
});

test("of JAX's two copies the fuller one opens, and the notice names both", async () => {
  const trace = await openNamed([
    ['/run/host.trace.json.gz', gzipSync(json(steps(3)))],
    ['/run/perfetto_trace.json.gz', gzipSync(json(steps(4)))],
  ]);
  expect([rangesOf(trace).length, trace.notices]).toEqual([
    4,
    [
      {
        code: 'duplicate-file',
        count: 1,
        message: expect.stringMatching(/twice: host\.trace.* as perfetto_trace/),
      },
    ],
  ]);
});

test('each rank stays when each has a copy', async () => {
  const entries = range(3).flatMap((rank) => {
    const text = json(EVENTS, { distributedInfo: { rank } });
    return [
      [`/run/rank${rank}.json`, text],
      [`/run/rank${rank}.json.gz`, gzipSync(text)],
    ];
  });
  expect(await opened(entries)).toEqual({ title: 'run', ranges: 900, copies: 3 });
});

test.each([
  ['its rank', json(EVENTS, { distributedInfo: { rank: 1 } })],
  ['its process', json(steps(300, { pid: 2 }))],
  ['its thread', json(steps(300, { tid: 2 }))],
  ['its clock', json(EVENTS, { baseTimeNanoseconds: 2 ** 32 * 100 })],
  ['one duration', json(EVENTS.with(150, { ...EVENTS[150], dur: 5.001 }))],
  ['one name', json(EVENTS.with(150, { ...EVENTS[150], name: 'other' }))],
])('a file that differs only in %s stays, whatever it is called', async (_, other) => {
  const entries = [
    ['x.json', TRACE],
    ['x.json.gz', gzipSync(other)],
  ];
  expect(await opened(entries)).toMatchObject({ ranges: 600, copies: 0 });
});

test.each([
  ['numbered', ['rank0.json', 'rank1.json.gz'], TRACE],
  ['in numbered folders', ['/job/0/trace.json', '/job/1/trace.json'], TRACE],
  ['too small to tell', ['before.json', 'after.json'], json(steps(5))],
])('equal files that are %s all stay', async (_, names, content) => {
  expect(await opened(names.map((name) => [name, content]))).toMatchObject({ copies: 0 });
});

test('a saved capture beside its source is a copy, unless it was chosen', async () => {
  const saved = new Uint8Array(
    await (await save(await openNamed([['x.json', TRACE]]), {})).blob.arrayBuffer(),
  );
  expect(
    await opened([
      ['/run/x.json', TRACE],
      ['/run/x.rscope', saved],
    ]),
  ).toMatchObject({ ranges: 300 });
  expect(
    await opened([
      ['x.json', TRACE],
      ['x.rscope', saved],
    ]),
  ).toMatchObject({ ranges: 600 });
});

test('a report gives way to its own export, and to no other', async () => {
  const globalTid = globalId(10, 10);
  const times = range(200).map((i) => [i * 10, i * 10 + 5]);
  const offsets = [
    [7, 1, -7000],
    [1, 3, 0],
    [3, 9, 0],
  ];
  const report = makeReport({
    strings: ['a'],
    metadata: {
      16: { 1: offsets.map(([from, to, ns]) => ({ 1: from, 2: to, 5: String(ns), 6: 'Offset' })) },
    },
    batches: [
      times.map(([start, end]) => ({ 1: 59, 102: { 1: 59, 2: start, 10: end, 7: 'step', 9: globalTid } })),
    ],
  });
  const exportAt = (utcEpochNs) =>
    makeExport(['a'], {
      TARGET_INFO_SESSION_START_TIME: [{ utcEpochNs }],
      ANALYSIS_DETAILS: [{ duration: 2000 }],
      ThreadNames: [{ globalTid, nameId: 0 }],
      NVTX_EVENTS: times.map(([start, end]) => ({ text: 'step', start, end, eventType: 59, globalTid })),
    });
  const beside = async (startNs) =>
    opened([
      ['run.nsys-rep', report],
      ['out.sqlite', await exportAt(startNs)],
    ]);
  expect(await beside(7000)).toEqual({ title: 'out.sqlite', ranges: 200, copies: 1 });
  expect(await beside(7001)).toMatchObject({ ranges: 400, copies: 0 });
});
