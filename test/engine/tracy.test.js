import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { arrowsOf, byName, dump, noticesOf, open, openAll, rangesOf, seriesOf } from '../support/open.js';
import { EVERYTHING, packed, payloadOf, tracyFile, u64 } from '../support/tracy.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/tracy/${name}`, import.meta.url));
const ofKind = (trace, kind) => rangesOf(trace).filter((range) => range.kind === kind);
const total = (rows, key) => rows.reduce((sum, row) => sum + row[key], 0);
const spells = (ranges) => ranges.map(({ path, name, startNs, durNs }) => [path, name, startNs, durNs]);
const sorted = (rows) => rows.map((row) => row.join()).toSorted();

/** What tracy-csvexport printed for the 0.13.1 renderer. */
function csv(name) {
  const lines = String(fixture(`renderer-0.13.1.${name}.csv`))
    .trim()
    .split('\n');
  return lines.slice(1).map((line) => line.split(','));
}

describe('the renderer, against tracy-csvexport', async () => {
  const trace = await open(fixture('renderer-0.13.1.tracy'));

  test('every zone, with its location and text', () => {
    const wanted = csv('zones-plots')
      .filter(([, file]) => file)
      .map((row) => row.toSpliced(5, 1));
    const zones = ofKind(trace, 'cpu').filter(({ location }) => location);
    const found = zones.map(({ name, location, startNs, durNs, args }) => [
      name,
      location.file,
      location.line,
      startNs,
      durNs,
      args.text,
    ]);
    expect(found).toHaveLength(96);
    expect(sorted(found)).toEqual(sorted(wanted));
  });

  test('self times', () => {
    for (const [name, , , selfNs] of csv('self')) {
      expect(
        total(
          rangesOf(trace).filter((range) => range.name === name),
          'selfNs',
        ),
      ).toBe(Number(selfNs));
    }
  });

  test('GPU zones, each linked to its submission', () => {
    const found = ofKind(trace, 'gpu').map(({ name, location, startNs, durNs }) => [
      name,
      location.file,
      startNs,
      durNs,
    ]);
    expect(sorted(found)).toEqual(sorted(csv('gpu')));
    expect(arrowsOf(trace).filter(([from, to]) => from === to)).toHaveLength(36);
  });

  test('messages', () => {
    expect(sorted(ofKind(trace, 'log').map(({ name, startNs }) => [name, startNs]))).toEqual(
      sorted(csv('messages')),
    );
  });

  test('plots and memory curves', () => {
    // Tracy starts a memory curve with a point of its own, at time 0.
    const wanted = csv('zones-plots')
      .filter(([, file, , time]) => !file && time !== '0')
      .map((row) => [Number(row[3]), Number(row[6])]);
    const found = Object.values(seriesOf(trace))
      .flat()
      .map(([time, value]) => [time, Number(value.toFixed(6))]);
    expect(sorted(found)).toEqual(sorted(wanted));
  });
});

test.each(['0.9.1', '0.11.1', '0.13.1'])(
  'the renderer from Tracy %s has all that it did',
  async (version) => {
    const trace = await open(fixture(`renderer-${version}.tracy`));
    const ranges = rangesOf(trace);
    expect(ranges.filter(({ lock }) => lock?.state === 'holding')).toHaveLength(20);
    expect(ranges.filter(({ path }) => path.endsWith('Marks'))).toHaveLength(12);
    expect(ranges.filter(({ name }) => name === 'Never freed').map(({ args }) => args.bytes)).toEqual([
      '4096',
      '8192',
      '12288',
    ]);
    expect(total(ofKind(trace, 'gpu'), 'durNs')).toBe(8_466_000);
    expect(Object.keys(noticesOf(trace))).toEqual(['unread-data']);
  },
);

test('zones that span the blocks of four zstd streams', async () => {
  const nodes = rangesOf(await open(fixture('burst-0.11.1.tracy'))).filter(({ name }) => name === 'node');
  expect([nodes.length, total(nodes, 'durNs'), total(nodes, 'selfNs')]).toEqual([
    20_320, 11_490_800, 2_044_601,
  ]);
});

// One program, saved by Tracy in both codecs. The 0.13.1 capture was made on demand.
describe.each([
  ['0.8.2', 40],
  ['0.13.1', 80],
])('the scene from Tracy %s', async (version, trees) => {
  const trace = await open(fixture(`scene-${version}-lz4.tracy`));
  const ranges = rangesOf(trace);
  const named = byName(trace);
  const namesOn = (path) =>
    ranges.filter((range) => range.path === `scene > ${path}`).map(({ name }) => name);

  test('is the same in LZ4 and zstd', async () => {
    expect(namesOn('Main thread').filter((name) => name === 'node')).toHaveLength(trees * 127);
    expect(dump(await open(fixture(`scene-${version}-zstd.tracy`)))).toEqual(dump(trace));
  });

  test('colours, names and text', () => {
    expect(named['static colour']).toMatchObject({
      colour: 0x112233,
      location: { file: 'scene.cpp', line: '18', function: 'main' },
    });
    expect(named.recoloured).toMatchObject({ colour: 0x445566, args: { text: 'some "text"' } });
    expect(named.renamed).toMatchObject({ colour: undefined, location: { line: '20' } });
    expect(named.transient.location.line).toBe('21');
    expect(named['never ends'].flaw).toBe('unfinished');
  });

  test('the main thread comes first, and fibers last', () => {
    const threads = trace.tracks.filter(({ role }) => role === 'thread');
    expect(threads.map(({ name }) => name)).toEqual([
      'Main thread',
      'A worker',
      'Reader',
      'Writer',
      'job fiber',
    ]);
    expect(threads.at(-1).detail).toBe('fiber');
  });

  test('locks, tried and shared', () => {
    expect(namesOn('Main thread > Locks')).toEqual([
      'Wait: queue',
      'Hold: queue',
      'Hold: queue',
      'Wait (shared): scene table',
      'Hold (shared): scene table',
    ]);
    expect(namesOn('A worker > Locks')).toEqual(['Blocked: queue', 'Hold: queue']);
    expect(namesOn('Reader > Locks')).toEqual(['Wait (shared): scene table', 'Hold (shared): scene table']);
    expect(namesOn('Writer > Locks')).toEqual(['Blocked: scene table', 'Hold: scene table']);
  });

  test("frames, without Tracy's own marks", () => {
    expect([namesOn('Frame > Marks').length, namesOn('Physics > Marks').length]).toEqual([3, 3]);
    const audio = ranges.filter(({ name }) => name === 'Audio');
    expect(audio.map(({ durNs, flaw }) => flaw ?? Math.floor(durNs / 1e6))).toEqual([2, 2, 2, 'unfinished']);
  });

  test('messages', () => {
    expect(
      ofKind(trace, 'log').map(({ name, colour, severity, args }) => [name, colour, severity, args.thread]),
    ).toEqual([
      ['literal', undefined, 'info', 'Main thread'],
      ['coloured', 0x778899, 'info', 'Main thread'],
      ['from worker', undefined, 'info', 'A worker'],
      ['last', undefined, 'info', 'Main thread'],
    ]);
  });

  test('plots and pools', () => {
    const values = (name) => seriesOf(trace)[name].map(([, value]) => value);
    const track = (name) => trace.tracks.find((found) => found.name === name);
    expect([values('heap'), track('heap').unit, values('load'), track('load').unit]).toEqual([
      [1024, 4096],
      'bytes',
      [0.5],
      undefined,
    ]);
    expect(values('Default pool/memory')).toEqual([100, 300, 200, 250]);
    expect(values('textures/memory')).toEqual([5e9, 0]);
    expect(track('Default pool').pool.largest.map(({ address }) => address)).toEqual([
      '0x7fff12345678',
      '0x7f00',
    ]);
  });

  test('the user, the host and the embedded source stay out', () => {
    const tables = [trace.labels.names.packed(), ...trace.args.pages.map(({ segments }) => segments)];
    const everything =
      tables.map(({ bytes }) => Buffer.from(bytes)).join() +
      JSON.stringify([trace.tracks, trace.labels.styles, trace.notices]);
    expect(everything).toContain('some');
    expect(everything).not.toMatch(/secretuser@|#include/);
  });
});

describe('versions', () => {
  // Each side of every change in the layout.
  const VERSIONS =
    '8.0 8.2 8.3 8.4 8.5 9.1 9.2 11.0 11.1 11.2 11.3 12.2 12.3 12.4 13.1 13.2 13.3 13.4 13.5 14.0';

  test.each(VERSIONS.split(' '))('0.%s is read to its last byte', async (version) => {
    const trace = await open(packed(payloadOf(`0.${version}`, EVERYTHING)));
    expect(spells(rangesOf(trace))).toEqual([
      ['game > Audio', 'Audio', 110, 40],
      ['game > Frame', 'Frame', 100, 200],
      ['game > Frame > Marks', 'Frame', 100, 0],
      ['game > Frame > Marks', 'Frame', 300, 0],
      ['game > Thread 7', 'tick', 10, 80],
      ['game > Thread 7', 'step', 30, 20],
      ['game > Thread 7 > GPU submissions', 'draw', 32, 8],
      ['game > audio', 'mix', 15, 55],
      ['game > audio > Locks', 'Wait: queue', 20, 5],
      ['game > audio > Locks', 'Hold: queue', 25, 20],
      ['game > graphics', 'draw', 200, 60],
      ['game > Log', 'hello', 60, 0],
    ]);
    expect(seriesOf(trace)).toEqual({
      'load/%': [
        [20, 5],
        [40, 7.5],
      ],
      'heap/memory': [
        [50, 64],
        [80, 0],
      ],
    });
    expect(Object.keys(noticesOf(trace))).toEqual(['unread-data']);
  });

  test.each([
    ['0.7.8', /Tracy 0\.7\.8, and Rangescope opens 0\.8 to 0\.14\. Convert it/],
    ['0.15.0', /Tracy 0\.15\.0, and Rangescope opens 0\.8 to 0\.14\. Capture it again/],
    ['1.9.0', /Tracy 1\.9\.0/],
  ])('%s is refused by name', async (version, message) => {
    await expect(open(packed(payloadOf(version, {})))).rejects.toThrow(message);
  });

  test('messages have severities from 0.13.2', async () => {
    const messages = [0, 1, 2, 3, 4, 5].map((severity) => ({ time: severity, text: 'said', severity }));
    const trace = await open(packed(payloadOf('0.13.2', { messages })));
    expect(rangesOf(trace).map(({ severity }) => severity)).toEqual([
      'debug',
      'debug',
      'info',
      'warning',
      'error',
      'fatal',
    ]);
  });

  test.each(['0.9.1', '0.13.1'])('in %s, connecting on demand marks no frame', async (version) => {
    const trace = await open(
      packed(payloadOf(version, { framesMissed: 9, frameSets: [{ marks: [0, 3, 50, 60, 80] }] })),
    );
    expect(rangesOf(trace).map(({ startNs, durNs }) => [startNs, durNs])).toEqual([
      [60, 20],
      [60, 0],
      [80, 0],
    ]);
  });
});

describe('content', () => {
  const onThread = (zones, packing) => open(tracyFile({ threads: [{ tid: 7, zones }] }, packing));

  test('what is not shown is counted', async () => {
    expect((await open(tracyFile(EVERYTHING))).notices[0].message).toBe(
      'In the file but not shown: CPU samples (3), GPU annotations (1), call stacks (1), lines of application info (1), frame images (1), thread and fiber switches (1), CPU time slices (1), symbols (1), hardware samples (1), source files (1).',
    );
  });

  test('a parent stays above a child with the same times, on the CPU and the GPU', async () => {
    const times = { start: 1, end: 9, cpu: [1, 9], gpu: [20, 30] };
    const zones = [{ name: 'outer', ...times, children: [{ name: 'inner', ...times }] }];
    const trace = await open(tracyFile({ threads: [{ tid: 7, zones }], gpus: [{ tid: 7, zones }] }));
    expect(
      rangesOf(trace)
        .filter(({ name }) => name === 'inner')
        .map(({ kind, parent }) => [kind, parent]),
    ).toEqual([
      ['cpu', 'outer'],
      ['submit', 'outer'],
      ['gpu', 'outer'],
    ]);
  });

  test('zones of no length are kept, and unfinished ones run to the end of the capture', async () => {
    const trace = await onThread([
      { name: 'open', start: 10, end: -1, children: [{ name: 'instant', start: 20, end: 20 }] },
    ]);
    expect(byName(trace)).toMatchObject({
      open: { durNs: 990, flaw: 'unfinished' },
      instant: { durNs: 0, parent: 'open' },
    });
  });

  test('nesting deeper than any call stack', async () => {
    const depth = 30_000;
    let zones = [];
    for (let i = depth; i > 0; i--)
      zones = [{ name: 'level', start: i, end: 2 * depth + 1 - i, children: zones }];
    const { tracks } = await onThread(zones, { isZstd: true, streams: 3 });
    expect(tracks[1]).toMatchObject({ rowCount: depth, laneCount: depth });
  });

  test('text longer than a block, and text that is not UTF-8', async () => {
    const text = 'long '.repeat(50_000);
    const trace = await onThread([{ name: Buffer.from('caf\xe9', 'latin1'), start: 1, end: 2, text }]);
    expect(byName(trace)['caf\ufffd'].args.text).toBe(text);
    expect(noticesOf(trace)['bad-utf8']).toBe(1);
  });

  test('a context bound to a thread submits there, and a query with no value keeps its submission', async () => {
    const zones = [
      { name: 'lost', cpu: [1, 2], gpu: [10, -1] },
      { name: 'timed', cpu: [3, 4], gpu: [20, 25] },
    ];
    const trace = await open(tracyFile({ gpus: [{ api: 1, owner: 9, zones }] }));
    expect(spells(rangesOf(trace))).toEqual([
      ['game > Thread 9 > GPU submissions', 'lost (no GPU time)', 1, 1],
      ['game > Thread 9 > GPU submissions', 'timed', 3, 1],
      ['game > GPU context 0', 'timed', 20, 5],
    ]);
    expect(trace.tracks.at(-1).detail).toBe('GPU · OpenGL');
  });

  test('a release saved under the next holder goes to the thread that held the lock', async () => {
    const events = [
      [10, 1, 1],
      [20, 2, 1],
      [21, 2, 2],
      [30, 2, 2],
    ];
    const trace = await open(tracyFile({ locks: [{ name: 'queue', tids: [1, 2], events }] }));
    expect(spells(rangesOf(trace))).toEqual([
      ['game > Thread 1 > Locks', 'Hold: queue', 10, 11],
      ['game > Thread 2 > Locks', 'Hold: queue', 20, 10],
    ]);
  });

  test('addresses keep all their bits, and can be used again at once', async () => {
    const blocks = [
      { address: 0xffff_8000_0000_0001n, bytes: 3, time: 1 },
      { address: 0, bytes: 8, time: 2, lifetime: 0 },
      { address: 0, bytes: 2, time: 2 },
    ];
    const trace = await open(tracyFile({ pools: [{ blocks }] }));
    expect(rangesOf(trace).map(({ args }) => [args.address, args.bytes])).toEqual([
      ['0xffff800000000001', '3'],
      ['0x0', '2'],
    ]);
    expect(Object.keys(noticesOf(trace))).toEqual(['unread-data']);
  });

  test("a crash and a display's refreshes", async () => {
    const crash = { tid: 7, time: 40, text: 'Fatal signal: SIGSEGV\n' };
    const trace = await open(tracyFile({ crash, frameSets: [{ key: (1n << 63n) + 1n, marks: [10] }] }));
    expect(rangesOf(trace)).toMatchObject([
      { name: 'Vsync 1', startNs: 10 },
      { name: 'Crash: Fatal signal: SIGSEGV', startNs: 40, severity: 'fatal', args: { thread: 'Thread 7' } },
    ]);
  });

  test('captures align by when their programs started', async () => {
    const at = (startSeconds) => tracyFile({ startSeconds, messages: [{ time: 5, text: 'go' }] });
    const trace = await openAll([at(100), at(102)]);
    expect([trace.originNs, rangesOf(trace).map(({ startNs }) => startNs)]).toEqual([
      100_000_000_005n,
      [0, 2e9],
    ]);
  });

  test('a gzipped capture', async () => {
    const file = tracyFile(EVERYTHING);
    expect(dump(await open(gzipSync(file)))).toEqual(dump(await open(file)));
  });
});

describe('faults', () => {
  const payload = payloadOf('0.13.1', EVERYTHING);
  const outcomeOf = (file) =>
    open(file).then(
      (trace) => ['cut-short', 'damaged-capture'].find((code) => code in noticesOf(trace)) ?? 'opened',
      ({ message }) =>
        /^Cannot open file0\. It .*(cut short|damaged|saved by Tracy)/.exec(message)?.[1] ?? message,
    );
  /** The distinct outcomes, in order, of a change made at each of some places. */
  async function outcomesOf(from, to, step, change) {
    const outcomes = new Set();
    for (let at = from; at < to; at += step) outcomes.add(await outcomeOf(change(at)));
    return [...outcomes];
  }
  const flipped = (bytes, at) => Uint8Array.from(bytes).with(at, bytes[at] ^ 0xff);
  const ticks = Array.from({ length: 8000 }, (_, i) => ({ name: 'tick', start: i * 10, end: i * 10 + 5 }));
  const long = payloadOf('0.13.1', {
    lastNs: 80_000,
    threads: [{ tid: 7, zones: [{ name: 'main', start: 0, end: 80_000, children: ticks }] }],
  });

  test('a file cut at any byte of its only block is refused', async () => {
    const file = fixture('renderer-0.13.1.tracy');
    expect(await outcomesOf(4, file.length, 1, (at) => file.subarray(0, at))).toEqual(['cut short']);
  });

  test('a payload that stops at any byte never passes for whole', async () => {
    const outcomes = await outcomesOf(1, payload.length, 1, (at) => packed(payload.subarray(0, at)));
    expect(outcomes).toEqual(['damaged', 'damaged-capture']);
  }, 30_000);

  test.each([{}, { isZstd: true }, { streams: 2 }, { isZstd: true, streams: 4 }])(
    'a cut keeps the whole blocks before it: %j',
    async (packing) => {
      const twoBlocks = packed(long.subarray(0, 2 * 65_536), packing);
      const trace = await open(packed(long, packing).subarray(0, twoBlocks.length + 100));
      const whole = Math.floor((2 * 65_536 - long.indexOf(Buffer.from([0x40, 0x1f, 0, 0])) - 4) / 26);
      const finished = rangesOf(trace).filter(({ flaw }) => !flaw);
      expect(finished.map(({ startNs, durNs }) => [startNs, durNs])).toEqual(
        ticks.slice(0, whole).map(({ start }) => [start, 5]),
      );
      expect(byName(trace).main.flaw).toBe('unfinished');
      expect(noticesOf(trace)['cut-short']).toBe(1);
    },
  );

  test('any flipped byte of the payload opens, or is refused with its cause', async () => {
    const outcomes = await outcomesOf(0, payload.length, 1, (at) => packed(flipped(payload, at)));
    expect(outcomes.toSorted()).toEqual(['damaged', 'damaged-capture', 'opened', 'saved by Tracy']);
  }, 30_000);

  test.each(['scene-0.8.2-lz4.tracy', 'burst-0.11.1.tracy'])(
    'so do flipped bytes of %s',
    async (name) => {
      const file = fixture(name);
      const outcomes = await outcomesOf(4, file.length, 499, (at) => flipped(file, at));
      expect(outcomes).toContain('damaged-capture');
      expect(['cut short', 'cut-short', 'damaged', 'damaged-capture', 'opened']).toEqual(
        expect.arrayContaining(outcomes),
      );
    },
    30_000,
  );

  test.each([2 ** 21, 2 ** 39])(
    'a count of %d anywhere neither hangs nor exhausts memory',
    async (count) => {
      const outcomes = await outcomesOf(8, payload.length - 8, 1, (at) => {
        const changed = Buffer.from(payload);
        changed.set(u64(count), at);
        return packed(changed);
      });
      expect(outcomes.toSorted()).toEqual(['damaged', 'damaged-capture', 'opened']);
    },
    30_000,
  );

  test('bytes after the last part mean that the layout is not the one expected', async () => {
    expect(await outcomeOf(packed(Buffer.concat([payload, u64()])))).toBe('damaged-capture');
  });

  test('an unknown codec is refused', async () => {
    await expect(open(Uint8Array.from(packed(payload, { streams: 1 })).with(4, 2))).rejects.toThrow(
      /other than LZ4 and zstd/,
    );
  });
});

test('a value of a plot that is not finite is a gap, with a notice', async () => {
  const points = [1, Infinity, NaN].map((value, timeNs) => [timeNs, value]);
  const trace = await open(tracyFile({ plots: [{ name: 'load', points }] }));
  expect(seriesOf(trace).load.map(([, value]) => value)).toEqual([1, NaN, NaN]);
  expect(noticesOf(trace)).toHaveProperty('counter-gap', 2);
});
