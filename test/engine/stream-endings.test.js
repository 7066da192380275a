// Where one recording ends: at the next one's header, at its last record, or too early.
import { gzipSync } from 'node:zlib';
import { range } from 'd3';
import { describe, expect, test } from 'vitest';
import { save } from '../../workers/export/save.ts';
import { exportedBytes } from '../support/exports.js';
import { noticesOf, open, rangesOf } from '../support/open.js';
import { isValidRecord, record, streamOf } from '../support/stream.js';

const EPOCH = 1_798_761_600_000_000_000n;

/** Every node uses the same process, thread and ids, each with its own meaning. */
function node(n) {
  const work = range(20).flatMap((i) => [
    record('push', 100 + i * 10, { name: 1, args: { node: n } }),
    record('pop', 101 + i * 10 + n),
  ]);
  const whole = [
    record('rangeStart', 0, { id: 5, name: 'all' }),
    ...work,
    record('rangeEnd', 500 + n, { id: 5 }),
  ];
  return streamOf([...whole, record('string', undefined, { id: 1, text: `node${n}` })], {
    epoch: EPOCH + BigInt(n * 7),
  });
}

describe('recordings joined by cat', () => {
  const nodes = range(3).map(node);
  const wanted = range(3).flatMap((n) => [
    [`file0, recording ${n + 1}`, 'all', n * 7, 500 + n, undefined],
    ...range(20).map((i) => [
      `file0, recording ${n + 1}`,
      `node${n}`,
      n * 7 + 100 + i * 10,
      1 + n,
      String(n),
    ]),
  ]);
  async function expectApart(content, options) {
    const trace = await open(content, options);
    const rows = rangesOf(trace).map(({ path, name, startNs, durNs, args }) => [
      path.split(' > ')[0],
      name,
      startNs,
      durNs,
      args.node,
    ]);
    expect([trace.title, trace.notices, rows]).toEqual(['file0', [], wanted]);
  }

  test.each([undefined, 30, 77, 500, 2500])('stay apart, in slices of %s bytes', (sliceBytes) =>
    expectApart(nodes.join(''), { sliceBytes }),
  );

  test('stay apart when each was gzipped', () =>
    expectApart(Buffer.concat(nodes.map((one) => gzipSync(one)))));

  test('stay apart wherever the first was cut', async () => {
    const first = streamOf([
      record('push', 0, { name: 'a' }),
      record('mark', 5, { name: 'last', args: { a: 1 } }),
    ]);
    for (const lost of range(2, 70)) {
      const trace = await open(first.slice(0, -lost) + nodes[1]);
      const paths = rangesOf(trace).flatMap(({ name, path }) =>
        name === 'node1' ? path.split(' > ')[0] : [],
      );
      expect(paths, `${lost} bytes lost`).toEqual(range(20).map(() => 'file0, recording 2'));
    }
  });

  test('a header that comes late starts nothing', async () => {
    const [header, ...rest] = nodes[0].split(/^/m);
    for (const sliceBytes of [undefined, 100]) {
      const trace = await open([...rest.slice(0, 10), header, ...rest.slice(10)].join(''), { sliceBytes });
      expect([trace.tracks[0].role, trace.notices]).toEqual(['process', []]);
    }
  });

  test('too many are refused', async () => {
    await expect(open(streamOf([]).repeat(1001))).rejects.toThrow(/more than 1,000 recordings/);
  });
});

describe('a recording that stopped early', () => {
  const work = [record('push', 0, { name: 'work' }), record('pop', 5)];
  const failure = [
    { ev: 'stop', t: 9 },
    record('log', 9, { severity: 'error', text: 'No space left on device' }),
  ];
  const recorded = { epoch: EPOCH, finishes: true };
  const EARLY = [
    ['within a line', streamOf(work).slice(0, -5), /cut short/],
    ['between two lines', streamOf(work, recorded), /last line is missing/],
    ['with its program', streamOf([...work, { ev: 'finish', signal: 'SIGKILL' }], recorded), /SIGKILL/],
    ['with the recorder', streamOf(work, { monotonic: '5', switches: '111' }), /was killed/],
    ['for want of room', streamOf([...failure, ...work], { epoch: EPOCH }), /no space left/],
  ];

  test.each(EARLY)('%s says so, also once it is converted and converted back', async (_, stream, why) => {
    const saved = async (trace) => new Uint8Array(await (await save(trace, {})).blob.arrayBuffer());
    const exported = (trace) => exportedBytes(trace, '.json');
    let trace = await open(stream, { sliceBytes: 40 });
    for (const write of [saved, exported, exported, saved]) {
      trace = await open(await write(trace));
      expect(trace.notices.filter(({ code }) => code === 'cut-short')).toMatchObject([
        { count: 1, message: expect.stringMatching(why) },
      ]);
    }
  });

  test('is named among joined recordings', async () => {
    const { notices } = await open(
      streamOf(work, recorded) + streamOf([...work, { ev: 'finish' }], recorded),
    );
    expect(notices).toMatchObject([
      { code: 'cut-short', message: expect.stringMatching(/^file0, recording 1: /) },
    ]);
  });

  test.each([
    ['promises no last record', streamOf(work)],
    ['has no line end', streamOf(work).trimEnd()],
    ['ends in an open range', streamOf([work[0], record('mark', 5)])],
    ['pauses for good, and logs an error', streamOf([...work, ...failure], { epoch: EPOCH })],
    ['has its last record', streamOf([...work, { ev: 'finish' }], recorded)],
    ['was ended by Ctrl+C', streamOf([...work, { ev: 'finish', signal: 'SIGINT' }], recorded)],
    ['had no room to be tidied', streamOf(work, { monotonic: '5', switches: '011' })],
  ])('is not claimed of a stream that %s', async (_, stream) => {
    const { 'unfinished-range': _open, ...notices } = noticesOf(await open(stream));
    expect(notices).toEqual({});
  });

  test('the schema takes the last record', () => {
    expect([{ ev: 'finish' }, { ev: 'finish', signal: 'SIGKILL' }].map((one) => isValidRecord(one))).toEqual([
      true,
      true,
    ]);
  });
});
