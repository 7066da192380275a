import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import {
  arrowsOf,
  byName,
  dump,
  event,
  noticesOf,
  open,
  openAll,
  pathOf,
  rangesOf,
  seriesOf,
  X,
} from '../support/open.js';
import { statsOf } from '../support/stats.js';

const namesIn = (trace) => rangesOf(trace).map(({ name }) => name);
const line = (name, ts, rest = '') => `{"ph":"X","name":"${name}","pid":1,"tid":1,"ts":${ts},"dur":1${rest}}`;

describe('containers', () => {
  const events = [X('a', 1, 2, { args: { n: 1 } }), X('b', 5, 3)];
  const [a, b] = events.map((one) => JSON.stringify(one));

  test.each([
    ['indented, with CRLF', JSON.stringify({ traceEvents: events }, null, '\t').replaceAll('\n', '\r\n')],
    [
      'with traceEvents last, after a look-alike',
      JSON.stringify({ other: { traceEvents: [X('no', 0, 1)] }, traceEvents: events }),
    ],
    ['with trailing commas everywhere', `{"traceEvents":[${a.replace('}}', ',},}')},${b},],}`],
    ['as two documents', `{"traceEvents":[${a}]}\n{"traceEvents":[${b}]}`],
    ['as two lists', `[${a}]\n[${b}]`],
    ['as lines with blank ones between', `\r\n${a}\r\n\r\n${b}`],
    ['gzipped and padded with zeros', Buffer.concat([gzipSync(`[${a},${b}]`), Buffer.alloc(600)])],
  ])('a file %s is ordinary', async (_, content) => {
    expect(dump(await open(content))).toEqual(dump(await open(events)));
  });

  test('a title line is passed over, with a notice', async () => {
    const trace = await open(`Trace of run 7\n${JSON.stringify({ traceEvents: events })}`);
    expect(namesIn(trace)).toEqual(['a', 'b']);
    expect(noticesOf(trace)).toEqual({ 'unreadable-text': 1 });
  });

  test('a broken header does not cost the events', async () => {
    const trace = await open(`{"traceName":"a "b" c","baseTimeNanoseconds":7000,"traceEvents":[${a},${b}]}`);
    expect(namesIn(trace)).toEqual(['a', 'b']);
    expect(trace.originNs).toBe(8000n);
  });

  test('events kept under other keys get a notice', async () => {
    const trace = await open({ traceEvents: events, samples: [{ ts: 1 }], stackFrames: {} });
    expect(trace.notices.map(({ message }) => message)).toEqual(['The file\'s "samples" data is not shown.']);
  });

  test('a gzip checksum that fails gets a notice', async () => {
    const packed = gzipSync(JSON.stringify(events));
    packed[packed.length - 6] ^= 1;
    expect(noticesOf(await open(packed))).toEqual({ 'damaged-gzip': 1 });
  });
});

describe('values', () => {
  test.each([
    ['1790000000000000.0014', 1790000000000000001n],
    ['1790000000000000.0015', 1790000000000000002n],
    ['1.790000000000000123e15', 1790000000000000123n],
    ['"1790000000000000.5"', 1790000000000000500n],
    ['-12.345', -12345n],
    ['25E-3', 25n],
    ['999999.9999', 1000000000n],
  ])('ts %s is exact', async (ts, ns) => {
    expect((await open(`[${line('a', ts)}]`)).originNs).toBe(ns);
  });

  test('an early wild stamp does not round the others', async () => {
    const epoch = [0, 1, 2].map((i) => line(`n${i}`, `1790000000000000.00${i}`));
    const trace = await open(`[${line('wild', 3)},${epoch.join()}]`.replace('"ts":3', '"ts":0.000'));
    expect([0, 1, 2].map((i) => byName(trace)[`n${i}`].startNs)).toEqual([0, 1, 2]);
    expect(byName(trace).wild.durNs).toBe(1000);
  });

  test('a capture that really starts at zero gets no notice', async () => {
    expect(noticesOf(await open([X('whole', 0, 200e6), X('late', 199e6, 5)]))).toEqual({});
  });

  test('escaped and literal spellings are one name', async () => {
    const trace = await open(`[${line('é😀/', 0)},${line('\\u00e9\\ud83d\\ude00\\/', 5)}]`);
    expect(statsOf(trace).names).toMatchObject([{ name: 'é😀/', count: 2 }]);
  });

  test('arguments keep their digits, nesting and order', async () => {
    const args = '{"id": 18446744073709551615, "x": -1.50e+3, "deep": {"a": [1, {"b": null}]}, "s": "1"}';
    expect(byName(await open(`[${line('a', 0, `,"args":${args}`)}]`)).a.args).toEqual({
      id: '18446744073709551615',
      x: '-1.50e+3',
      deep: '{"a": [1, {"b": null}]}',
      s: '1',
    });
  });

  test('cname gives a colour', async () => {
    const trace = await open([X('a', 0, 1, { cname: 'terrible' }), X('b', 2, 1)]);
    expect(rangesOf(trace).map(({ colour }) => colour)).toEqual([0xc73e3a, undefined]);
  });
});

describe('damage', () => {
  const between = (middle) => open(`[${line('before', 0)},\n${middle},\n${line('after', 20)}]`);

  test.each([
    ['C:\\work\\dir', 'bad-escape'],
    ['say "hi", "there"', 'stray-quote'],
    ['C:\\work\\', 'stray-quote'],
    ['two\nlines', 'raw-control'],
  ])('the name %j is kept as typed', async (name, code) => {
    const trace = await between(line(name, 10));
    expect(namesIn(trace)).toEqual(['before', name, 'after']);
    expect(noticesOf(trace)).toEqual({ [code]: 1 });
  });

  test('raw quotes in arguments are kept, and counted each time', async () => {
    const damaged = (ts) => line('a', ts, ',"args":{"n":1,"code":"f("x")","m":2}');
    const trace = await between(`${damaged(5)},${damaged(10)}`);
    expect(byName(trace).a.args).toEqual({ n: '1', code: 'f("x")', m: '2' });
    expect(noticesOf(trace)).toEqual({ 'stray-quote': 2 });
  });

  test.each([
    ['is cut off inside a list', '{"ph":"X","name":"x","args":{"a":[1'],
    ['has no time', '{"ph":"X","name":"x","pid":1,"tid":1}'],
    ['has no phase', '{"name":"x","ts":5}'],
    ['is no object', 'null'],
    ['nests without end', `{"ph":"X","ts":5,"args":{"a":${'['.repeat(100_000)}}}`],
  ])('an event that %s costs only itself', async (_, broken) => {
    const trace = await between(broken);
    expect(namesIn(trace)).toEqual(['before', 'after']);
    expect(noticesOf(trace)).toEqual({ 'broken-event': 1 });
  });

  test('X without dur, and B without E, run to the last known time', async () => {
    const trace = await open([X('x', 1), event('B', 'b', 2), event('E', 'stray', 9, { tid: 2 })]);
    expect(byName(trace)).toMatchObject({
      x: { durNs: 8000, flaw: 'unfinished' },
      b: { durNs: 7000, flaw: 'unfinished' },
    });
  });
});

describe('async ranges and flows', () => {
  test('local ids pair within a process, global ones across', async () => {
    const local = (ph, ts, pid) => event(ph, `local${pid}`, ts, { pid, id2: { local: '0x1' } });
    const global = (ph, ts, pid) => event(ph, 'global', ts, { pid, id2: { global: '0x1' } });
    const trace = await open([
      local('b', 0, 1),
      local('b', 1, 2),
      global('b', 2, 1),
      local('e', 3, 1),
      local('e', 9, 2),
      global('e', 7, 2),
    ]);
    expect(byName(trace)).toMatchObject({
      local1: { durNs: 3000 },
      local2: { durNs: 8000 },
      global: { durNs: 5000 },
    });
    expect(noticesOf(trace)).toEqual({});
  });

  test('ranges nest only within one id', async () => {
    const pair = (name, id, from, to) => [event('b', name, from, { id }), event('e', name, to, { id })];
    const trace = await open([
      ...pair('outer', 1, 0, 10),
      ...pair('other', 2, 1, 9),
      ...pair('inner', 1, 2, 5),
    ]);
    expect(byName(trace)).toMatchObject({
      outer: { selfNs: 7000 },
      other: { parent: null },
      inner: { parent: 'outer' },
    });
  });

  test('the older async phases pair by name and id, and both kinds of step are instants', async () => {
    const trace = await open(
      [
        ['S', 'load', 0],
        ['S', 'parse', 1],
        ['T', 'load', 2],
        ['p', 'load', 3],
        ['F', 'load', 5],
        ['F', 'parse', 7],
        ['S', 'paint', 2],
        ['F', 'paint', 4],
      ].map((fields) => event(...fields, { id: 1 })),
    );
    expect(noticesOf(trace)).toEqual({});
    expect(byName(trace)).toMatchObject({ parse: { durNs: 6000 }, paint: { parent: null } });
    expect(statsOf(trace).counts).toMatchObject({ ranges: 3, instants: 2 });
  });

  const flow = (ph, ts, tid, more) => event(ph, 'f', ts, { tid, id: 1, bp: 'e', ...more });
  const four = [X('a', 0, 5), X('b', 10, 5, { tid: 2 }), X('c', 20, 5), X('d', 30, 5, { tid: 2 })];

  test('a start with a used id begins a new flow', async () => {
    const trace = await open([
      ...four,
      flow('s', 1, 1),
      flow('f', 11, 2),
      flow('s', 21, 1),
      flow('f', 31, 2),
    ]);
    expect(arrowsOf(trace)).toEqual([
      ['a', 'b'],
      ['c', 'd'],
    ]);
  });

  test('flows of different categories do not mix', async () => {
    const [x, y] = [{ cat: 'x' }, { cat: 'y' }];
    const trace = await open([
      ...four,
      flow('s', 1, 1, x),
      flow('s', 11, 2, y),
      flow('f', 21, 1, x),
      flow('f', 31, 2, y),
    ]);
    expect(arrowsOf(trace)).toEqual([
      ['a', 'c'],
      ['b', 'd'],
    ]);
  });

  test('bind_id works on async ranges and on instants', async () => {
    const through = { id: 1, bind_id: '0x9', flow_in: true, flow_out: true };
    const trace = await open([
      event('i', 'post', 0, { ...through, flow_in: false }),
      event('b', 'fetch', 2, through),
      event('n', 'headers', 3, through),
      event('e', 'fetch', 4, { id: 1 }),
      X('run', 5, 1, { ...through, flow_out: false }),
    ]);
    expect(arrowsOf(trace).map(String).sort()).toEqual(['fetch,headers', 'headers,run', 'post,fetch']);
  });

  test('bind_id works on B', async () => {
    const out = { bind_id: '0x9', flow_out: true };
    const trace = await open([
      event('B', 'post', 0, out),
      X('inside', 0, 1),
      event('E', 'post', 3),
      X('run', 5, 1, { tid: 2, bind_id: '0x9', flow_in: true }),
    ]);
    expect(arrowsOf(trace)).toEqual([['post', 'run']]);
  });
});

describe('PyTorch', () => {
  const launch = (name, ts, correlation) =>
    X(name, ts, 2, { cat: 'cuda_runtime', pid: 9, tid: 9, args: { correlation } });
  const kernel = (name, ts, dur, correlation) =>
    X(name, ts, dur, { cat: 'kernel', pid: 0, tid: 7, args: { correlation } });

  test('correlation ids link calls to work, even work stamped before its call', async () => {
    const trace = await open([
      launch('first', 0, 1),
      launch('second', 10, 2),
      kernel('k1', 5, 1, 1),
      kernel('k2', 9, 5, 2),
    ]);
    expect(arrowsOf(trace)).toEqual([
      ['first', 'k1'],
      ['second', 'k2'],
    ]);
  });

  test('a flow finds its own kernel among those that start together', async () => {
    const point = (ph, id, ts, pid, tid) => ({ ph, cat: 'ac2g', id, ts, pid, tid, bp: 'e' });
    const events = [
      launch('first', 0, 1),
      launch('second', 3, 2),
      kernel('empty', 10, 0, 1),
      kernel('long', 10, 5, 2),
    ];
    const trace = await open([...events, point('s', 2, 3, 9, 9), point('f', 2, 10, 0, 7)]);
    expect(arrowsOf(trace)).toEqual([
      ['first', 'empty'],
      ['second', 'long'],
    ]);
  });

  test('a GPU with event records on its streams is still a GPU', async () => {
    const record = X('record', 7, 0, { cat: 'cuda_event', pid: 0, tid: 7 });
    const trace = await open([launch('call', 0, 1), kernel('k', 5, 1, 1), record]);
    expect(byName(trace).record).toMatchObject({ kind: 'sync', path: 'GPU 0 > Stream 7' });
  });

  test.each(['xpu_runtime', 'xpu_driver', 'mtia_runtime', 'privateuse1_runtime', 'privateuse1_driver'])(
    'a call of category %s launches work',
    async (cat) => {
      const trace = await open([{ ...launch('call', 0, 1), cat }, kernel('k', 5, 1, 1)]);
      expect([byName(trace).call.kind, arrowsOf(trace)]).toEqual(['api', [['call', 'k']]]);
    },
  );

  test('ids stay within their file', async () => {
    const trace = await openAll([[launch('call', 0, 1)], [kernel('unrelated', 5, 1, 1)]]);
    expect(arrowsOf(trace)).toEqual([]);
  });

  test('GPUs are named and follow the CPU; the profiler comes last, collapsed', async () => {
    const traceEvents = [
      X('span', 0, 9, { cat: 'Trace', pid: 'Spans' }),
      kernel('k', 5, 1, 1),
      X('op', 0, 1, { pid: 9, tid: 3 }),
      launch('l', 0, 1),
    ];
    const trace = await open({ deviceProperties: [{ id: 0, name: 'H100' }], traceEvents });
    expect(trace.tracks.filter(({ rowCount }) => rowCount > 0).map(({ id }) => pathOf(trace, id))).toEqual([
      'Process 9 > Thread 9',
      'Process 9 > Thread 3',
      'GPU 0 > Stream 7',
      'Profiler > Thread 1',
    ]);
    expect(trace.tracks.filter(({ depth }) => depth === 0)).toMatchObject([
      {},
      { role: 'device', detail: 'H100' },
      { quiet: true },
    ]);
  });

  test('memory events make a curve for each device, which is not counted', async () => {
    const memory = (ts, type, args) =>
      event('i', '[memory]', ts, { args: { 'Device Type': type, 'Device Id': type - 1, ...args } });
    const trace = await open([
      memory(2, 0, { Bytes: -3 }),
      memory(0, 0, { Bytes: 8 }),
      memory(1, 1, { Bytes: 4, 'Total Allocated': 104 }),
    ]);
    expect(seriesOf(trace)).toEqual({
      'CPU memory/change since start': [
        [0, 8],
        [2000, 5],
      ],
      'GPU 0 memory/allocated': [[1000, 104]],
    });
    expect(statsOf(trace).counts).toMatchObject({ instants: 3, counterSamples: 0 });
  });

  test('runs captured days apart are aligned by their starts, with a notice', async () => {
    const trace = await openAll([[X('a', 1e15, 1)], [X('b', 1e15 + 2e11, 1)]]);
    expect(rangesOf(trace).map(({ startNs }) => startNs)).toEqual([0, 0]);
    expect(noticesOf(trace)).toEqual({ 'aligned-by-start': 1 });
  });
});
