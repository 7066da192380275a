import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { distinctNames } from '../../workers/load/names.ts';
import { tar, zip, zstdFrame } from '../support/archives.js';
import { makeExport } from '../support/nsight.js';
import { dump, noticesOf, open, openAll, openNamed, rangesOf, X } from '../support/open.js';

const rank = (n, count = 2) =>
  JSON.stringify(Array.from({ length: count }, (_, i) => X(`step ${n}.${i}`, 100 * i + n, 10)));
const filesOf = (trace) => trace.tracks.filter(({ role }) => role === 'file').map(({ name }) => name);
const hasZstd = spawnSync('zstd', ['--version']).status === 0;

describe('zstd', () => {
  const TEXT = rank(0, 8000);

  test('frames follow one another, among skippable ones', async () => {
    const skippable = Buffer.from([0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7]);
    const packed = Buffer.concat([
      skippable,
      zstdFrame(TEXT.slice(0, 5001)),
      skippable,
      zstdFrame(TEXT.slice(5001), 1 << 17),
    ]);
    expect(dump(await open(packed, { chunkBytes: 999 }))).toEqual(dump(await open(TEXT)));
  });

  test('a cut or damaged file keeps what came before', async () => {
    const packed = zstdFrame(TEXT);
    const cut = await open(packed.subarray(0, 200_000));
    expect(rangesOf(cut)).toHaveLength(TEXT.slice(0, 199_394).split('}').length - 1);
    expect(noticesOf(cut)).toEqual({ 'cut-short': 1 });
    const damaged = await open(Buffer.concat([packed, Buffer.from('this is no frame')]));
    expect([rangesOf(damaged).length, noticesOf(damaged)]).toEqual([8000, { 'damaged-zstd': 1 }]);
    await expect(open(packed.subarray(0, 5))).rejects.toThrow(/zstd data is cut short before/);
  });

  test('a window of 128 MiB opens, and a longer one is refused by name', async () => {
    const windowOf = (log) =>
      Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, (log - 10) << 3, 0x11, 0, 0, ...Buffer.from('[]'));
    expect(rangesOf(await open(windowOf(27)))).toEqual([]);
    await expect(open(windowOf(28))).rejects.toThrow(/window of over 128 MiB.*zstd -d --long=31/);
  });

  test('a frame that needs a dictionary says so, wherever it comes', async () => {
    const frame = Buffer.from('\x28\xb5\x2f\xfd\x01\0\x07\x09\0\0b', 'latin1');
    await expect(open(frame)).rejects.toThrow(/needs a dictionary/);
    const { notices } = await open(Buffer.concat([zstdFrame(JSON.stringify([X('a', 0, 1)])), frame]));
    expect(notices).toMatchObject([{ message: expect.stringMatching(/^The rest .* needs a dictionary/) }]);
  });

  test.skipIf(!hasZstd)(
    "the zstd program's files open, and their sums are checked (needs zstd)",
    async () => {
      const packed = spawnSync('zstd', ['-19', '--long', '-c'], { input: TEXT }).stdout;
      expect(dump(await open(packed))).toEqual(dump(await open(TEXT)));
      packed[packed.length - 1] ^= 1;
      expect(noticesOf(await open(packed))).toHaveProperty('damaged-zstd');
    },
  );

  test('layers of compression end at three', async () => {
    const thrice = gzipSync(zstdFrame(gzipSync(rank(0))));
    expect(rangesOf(await open(thrice))).toHaveLength(2);
    await expect(open(gzipSync(thrice))).rejects.toThrow(/more than 3 times/);
  });
});

describe('archives and folders', () => {
  const MEMBERS = {
    'run/rank10.json': rank(10),
    'run/README': 'Three ranks.',
    'run/rank2.json.gz': gzipSync(rank(2)),
    '__MACOSX/run/._rank1.json': rank(99),
    [`run/rank1${'x'.repeat(120)}.zst`]: zstdFrame(rank(1)),
    'run/config.json': { epochs: 3 },
  };
  const inArchive = (pack) => async () => [['run', await pack(MEMBERS)]];

  test.each([
    ['a zip', inArchive(zip)],
    ['a stored zip64', inArchive((members) => zip(members, { level: 0, zip64: true }))],
    ['a tar', inArchive(tar)],
    ['a tar.gz', inArchive(async (members) => gzipSync(await tar(members)))],
    ['a tar.zst', inArchive(async (members) => zstdFrame(await tar(members)))],
    ['a tar.gz in a zip', inArchive(async (members) => zip({ 'a.tgz': gzipSync(await tar(members)) }))],
    ['a folder', () => Object.entries(MEMBERS).map(([name, content]) => [`/run/${name}`, content])],
  ])('%s opens as ranks in natural order, and says what it passed over', async (_, make) => {
    const trace = await openNamed(await make());
    expect(trace.title).toBe('run');
    expect(filesOf(trace)).toEqual([`rank1${'x'.repeat(120)}.zst`, 'rank2.json.gz', 'rank10.json']);
    expect(rangesOf(trace).map(({ startNs }) => startNs / 1000)).toEqual([0, 100, 1, 101, 9, 109]);
    expect(trace.notices.map(({ message }) => message)).toEqual([
      'Passed over, as not captures: ._rank1.json, README.',
      expect.stringMatching(/^Passed over config\.json\. It is JSON, but not/),
    ]);
    expect(dump(await openNamed(await make(), { sliceBytes: 20 }))).toEqual(dump(trace));
  });

  test('a large member is scanned in slices, where it lies', async () => {
    const archive = await tar({ 'notes.txt': 'x', 'a.json': rank(0, 500), 'z.txt': 'y' });
    expect(rangesOf(await open(archive, { sliceBytes: 3000 }))).toEqual(rangesOf(await open(rank(0, 500))));
  });

  test('a database opens from a zip', async () => {
    const database = await makeExport([], {
      NVTX_EVENTS: [{ start: 1, end: 5, eventType: 59, text: 'a', globalTid: 1 }],
    });
    expect(rangesOf(await open(await zip({ 'a.sqlite': database })))).toMatchObject([
      { name: 'a', durNs: 4 },
    ]);
  });

  test('helpers that read whole files give what one thread does, and name a file that they refuse', async () => {
    const files = Array.from({ length: 64 }, (_, n) => gzipSync(rank(n, 20)));
    expect(dump(await openAll(files, { sliceBytes: 100 }))).toEqual(dump(await openAll(files)));
    await expect(openAll([...files, { a: 1 }], { sliceBytes: 100 })).rejects.toThrow(
      /^Cannot open file64\. It is JSON/,
    );
  });

  test('a cut tar keeps its whole members and the start of the next', async () => {
    const archive = await tar({ 'a.json': rank(0), 'b.json': rank(1, 100) });
    const trace = await open(archive.subarray(0, 1536 + rank(1, 40).length));
    expect([rangesOf(trace).length, trace.notices[0].code]).toEqual([42, 'cut-short']);
  });

  test('damage is noticed', async () => {
    const tarred = await tar({ 'a.json': rank(0), 'b.json': rank(1) });
    tarred[1024] ^= 1;
    expect(noticesOf(await open(tarred))).toEqual({ 'damaged-tar': 1 });
    const zipped = Buffer.from(await zip({ 'a.json': rank(0) }));
    zipped[zipped.lastIndexOf('PK\x01\x02') + 16] ^= 1;
    expect(noticesOf(await open(zipped))).toEqual({ 'damaged-zip': 1 });
  });

  test('an archive beside captures is left shut', async () => {
    const trace = await openNamed([
      ['/run/a.json', rank(0)],
      ['/run/copy.zip', await zip({ 'a.json': rank(0) })],
    ]);
    expect([rangesOf(trace).length, trace.notices[0].message]).toEqual([
      2,
      expect.stringMatching(/copy\.zip.*by itself/),
    ]);
  });

  const nested = async (depth) => (depth === 0 ? rank(0) : tar({ inner: await nested(depth - 1) }));
  async function claiming(bytes, count) {
    const zipped = Buffer.from(
      await zip(Object.fromEntries(Array.from({ length: count }, (_, i) => [i, rank(i)]))),
    );
    for (let at = 0; (at = zipped.indexOf('PK\x01\x02', at + 1)) > 0;) zipped.writeUInt32LE(bytes, at + 24);
    return zipped;
  }

  test.each([
    ['no captures', () => zip({ README: 'x' }), /holds no captures.*README/],
    ['nothing', () => zip({}), /holds no captures/],
    [
      'a Git LFS pointer',
      () => tar({ 'a.json': 'version https://git-lfs.github.com/spec/v1\n' }),
      /git lfs pull/,
    ],
    [
      'a cut',
      async () => (await zip({ 'a.json': rank(0) })).subarray(0, 100),
      /zip archive that is cut short/,
    ],
    ['a password', () => zip({ 'a.json': rank(0) }, { password: 'x' }), /encrypted/],
    ['too many layers', () => nested(3), /inside two others/],
    [
      'too many files',
      () => tar(Object.fromEntries(Array.from({ length: 10_001 }, (_, i) => [i, '']))),
      /more than 10,000 files/,
    ],
    ['too many bytes', () => claiming(2 ** 32 - 2, 17), /more than 64 GiB/],
  ])(
    'an archive with %s is refused',
    async (_, make, cause) => {
      await expect(open(await make())).rejects.toThrow(new RegExp(`^Cannot open file0\\. .*${cause.source}`));
    },
    60_000,
  );

  test('namesakes get as many folders as tell them apart', () => {
    expect(distinctNames(['/r/n0/log/t.json', '/r/n1/log/t.json', '/r/n1/u.json', 'v', 'v'])).toEqual([
      'n0/log/t.json',
      'n1/log/t.json',
      'u.json',
      'v',
      'v (2)',
    ]);
  });
});
