// What must hold whatever the store.
import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { siteApp } from '../../src/server/app.ts';
import { PARTS, RESERVATIONS, SHARES, STARTS } from '../../src/server/layout.ts';
import { DEFAULT_LIMITS } from '../../src/server/limits.ts';
import { listen } from '../../src/server/listen.ts';
import { openStore } from '../../src/server/stores/open.ts';
import { sweep } from '../../src/server/sweep.ts';
import { run } from '../support/cli.js';
import {
  beginUpload,
  capture,
  eventually,
  expectBytes,
  expectRefusal,
  get,
  MIB,
  namesIn,
  post,
  remove,
  serve,
  share,
  STORES,
  untilHolds,
} from './support.js';
import { hasS3, newS3Storage } from './test-bucket.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const FROZEN = {
  id: '00f48657003eb1bd439947eb762998e566ccc2e099',
  deleteSecret: '0123456789abcdef0123456789abcdef',
};

if (!hasS3)
  process.stderr.write('Skipping the S3 tests: no S3 server is set. To run them, `source .ci/s3` first.\n');

function moveClock(ms) {
  const later = Date.now() + ms;
  const now = vi.spyOn(Date, 'now').mockReturnValue(later);
  onTestFinished(() => now.mockRestore());
}

/** In this process, so that the clock can be moved and the store made to fail. */
async function serveHere(store, limits) {
  const sharing = { store, limits: { ...DEFAULT_LIMITS, ...limits }, isLocalOnly: true };
  const listener = await listen(siteApp('dist/web', sharing), '127.0.0.1', 0);
  onTestFinished(() => listener.stop(0));
  return listener;
}

describe.for(STORES)('in $kind', ({ newStorage, isMissing }) => {
  async function setUp(...args) {
    const storage = await newStorage();
    return { store: await openStore(storage), startCopy: () => serve(['--storage', storage, ...args]) };
  }

  describe.skipIf(isMissing)('shares', () => {
    test('what one copy takes, another serves and deletes', async () => {
      const { startCopy, store } = await setUp();
      const [a, b] = await Promise.all([startCopy(), startCopy()]);
      const bytes = capture(3 * MIB);
      const { id, deleteSecret, expiresAt } = await share(a, bytes);
      const other = await share(b, capture(8));
      expect(`${id} ${deleteSecret}`).toMatch(/^\w{42} \w{32}$/);
      expect((Date.parse(expiresAt) - Date.now()) / DAY_MS).toBeCloseTo(30, 1);
      await expectBytes(get(b, id), bytes);
      for (const wrong of ['', id, other.deleteSecret])
        await expectRefusal(remove(b, id, wrong), 403, 'delete secret');
      expect((await remove(b, id, deleteSecret)).status).toBe(204);
      await expectRefusal(get(a, id), 404, 'no such share');
      await expectRefusal(remove(a, id, deleteSecret), 404, 'no such share');
      expect(await namesIn(store, SHARES)).toEqual([other.id]);
      expect(await (await fetch(`${b.url}api/health`)).text()).toBe('OK');
      expect(a.stderr() + b.stderr()).not.toContain('failed');
    });

    test('ranges and revalidation', async () => {
      const server = await (await setUp()).startCopy();
      const bytes = capture(1000);
      const { id, deleteSecret } = await share(server, bytes);
      const head = Object.fromEntries((await get(server, id, {}, 'HEAD')).headers);
      const { etag } = head;
      expect(head).toMatchObject({
        'accept-ranges': 'bytes',
        'content-length': '1000',
        'cache-control': expect.stringContaining('private, no-cache'),
        etag: expect.stringMatching(/^"/),
      });
      await expectBytes(get(server, id, { range: 'bytes=-10' }), bytes.subarray(990), 206);
      await expectBytes(get(server, id, { range: 'bytes=-5000' }), bytes, 206);
      expect((await get(server, id, { 'if-none-match': '*' })).status).toBe(304);
      await expectBytes(get(server, id, { range: 'bytes=5-5000', 'if-range': etag }), bytes.subarray(5), 206);
      await expectBytes(get(server, id, { range: 'bytes=5-9', 'if-range': '"other"' }), bytes);
      await expectBytes(get(server, id, { range: 'bytes=0-1,8-9' }), bytes);
      await expectRefusal(get(server, id, { range: 'bytes=1000-' }), 416, '1000 bytes');
      await Promise.all(
        Array.from({ length: 300 }, (_, i) =>
          expectBytes(get(server, id, { range: `bytes=${i}-${i + 9}` }), bytes.subarray(i, i + 10), 206),
        ),
      );
      expect((await get(server, id, { 'if-none-match': etag })).status).toBe(304);
      await remove(server, id, deleteSecret);
      expect((await get(server, id, { 'if-none-match': etag })).status).toBe(404);
      expect((await get(server, id, {}, 'HEAD')).status).toBe(404);
    });

    test('what is not a capture is refused and not kept', async () => {
      const { startCopy, store } = await setUp();
      const server = await startCopy();
      for (const body of ['', 'RSCOPE\r', 'RSCOPE\n\n', '<script>alert(1)</script>', Buffer.alloc(20 * MIB)])
        await expectRefusal(post(server, body), 415, 'not a saved capture');
      expect((await beginUpload(server, Buffer.from('RSCOPE!!')).finish()).status).toBe(415);
      for (const folder of [SHARES, PARTS, RESERVATIONS]) expect(await store.list(folder)).toEqual([]);
      expect((await beginUpload(server, capture(8)).finish()).status).toBe(201);
    });

    test('the rate holds across copies, deleted shares included', async () => {
      const { startCopy, store } = await setUp('--uploads-per-minute', '2');
      const [a, b] = await Promise.all([startCopy(), startCopy()]);
      const { id, deleteSecret } = await share(a, capture());
      await remove(a, id, deleteSecret);
      await share(b, capture());
      const refusal = await post(a, capture());
      expect(refusal.headers.get('retry-after')).toBe('60');
      await expectRefusal(refusal, 429, '2 uploads a minute');
      moveClock(2 * MINUTE_MS);
      await share(await serveHere(store, { uploadsPerMinute: 2 }), capture());
    });

    test('an upload under way holds its room on every copy, and frees it when cut off', async () => {
      const { startCopy, store } = await setUp('--max-total-mib', '10');
      const [a, b] = await Promise.all([startCopy(), startCopy()]);
      const upload = beginUpload(a, capture(6 * MIB));
      await untilHolds(store, RESERVATIONS, 1);
      await expectRefusal(post(b, capture(6 * MIB)), 507, '10 MiB');
      upload.cutOff();
      await untilHolds(store, RESERVATIONS, 0);
      for (const folder of [SHARES, PARTS]) expect(await store.list(folder)).toEqual([]);
      await share(b, capture(10 * MIB));
      expect(a.stderr()).not.toContain('failed');
    });

    test('a burst fills the room and no more', async () => {
      const server = await (await setUp('--max-total-mib', '3')).startCopy();
      const responses = await Promise.all(Array.from({ length: 6 }, () => post(server, capture(MIB))));
      expect(responses.map(({ status }) => status).toSorted()).toEqual([201, 201, 201, 507, 507, 507]);
    });

    test('a server killed midway shows nothing of the upload, and earlier shares are whole', async () => {
      const { startCopy, store } = await setUp();
      const [doomed, bytes] = [await startCopy(), capture(MIB)];
      const { id } = await share(doomed, bytes);
      const upload = beginUpload(doomed, capture(64 * MIB));
      await upload.halfSent;
      await doomed.stopAndWait('SIGKILL');
      expect(await upload.answer).toHaveProperty('error');
      await expectBytes(get(await startCopy(), id), bytes);
      await sweep(store);
      expect(await store.list(RESERVATIONS)).toHaveLength(1);
      moveClock(11 * MINUTE_MS);
      await sweep(store);
      for (const folder of [PARTS, RESERVATIONS, STARTS]) expect(await store.list(folder)).toEqual([]);
      expect(await namesIn(store, SHARES)).toEqual([id]);
    });

    test('the room that a killed server held goes to the next upload that needs it', async () => {
      const { startCopy, store } = await setUp('--max-total-mib', '10');
      const [doomed, other] = await Promise.all([startCopy(), startCopy()]);
      beginUpload(doomed, capture(6 * MIB));
      const living = beginUpload(other, capture(3 * MIB));
      await untilHolds(store, RESERVATIONS, 2);
      await doomed.stopAndWait('SIGKILL');
      const restarted = await startCopy();
      await share(restarted, capture(6 * MIB));
      await expectRefusal(post(restarted, capture(2 * MIB)), 507, 'no room');
      expect((await living.finish()).status).toBe(201);
    });

    test('told to stop, it finishes the upload under way and exits with 0', async () => {
      const { startCopy, store } = await setUp();
      const [server, bytes] = [await startCopy(), capture(MIB)];
      const upload = beginUpload(server, bytes);
      await untilHolds(store, RESERVATIONS, 1);
      const stopped = server.stopAndWait();
      await eventually(() => expect(fetch(server.url)).rejects.toThrow('fetch failed'));
      const { id } = JSON.parse((await upload.finish()).body);
      expect(await stopped).toBe(0);
      await expectBytes(get(await startCopy(), id), bytes);
    });

    test('an expired share is gone at once, frees its room, and is then swept', async () => {
      const { store } = await setUp();
      // Two minutes, since S3 refuses requests signed far from its own time.
      const server = await serveHere(store, { expiryDays: (2 * MINUTE_MS) / DAY_MS, maxTotalMib: 1 });
      const { id } = await share(server, capture(MIB));
      const withLaterExpiry = `01${id.slice(2)}`;
      await expectRefusal(get(server, withLaterExpiry), 404, 'no such share');
      expect((await get(server, id, {}, 'HEAD')).status).toBe(200);
      await expectRefusal(post(server, capture()), 507, 'no room');
      moveClock(3 * MINUTE_MS);
      await expectRefusal(get(server, id), 404, 'expired');
      const fresh = await share(server, capture());
      await sweep(store);
      expect(await namesIn(store, SHARES)).toEqual([fresh.id]);
    });

    test('a share stored in layout 1 opens and can be deleted', async () => {
      const { startCopy, store } = await setUp();
      const key = `v1/shares/${FROZEN.id}`;
      const bytes = readFileSync(`test/fixtures/share-store/${key}`);
      await store.put(key, bytes.length, [bytes]);
      const server = await startCopy();
      await expectBytes(get(server, FROZEN.id), Buffer.from('RSCOPE\r\nfrozen'));
      expect((await remove(server, FROZEN.id, FROZEN.deleteSecret)).status).toBe(204);
    });

    test('a store that fails midway is reported, not acknowledged', async () => {
      const { store } = await setUp();
      async function* untilFull(bytes) {
        for await (const chunk of bytes) {
          yield chunk;
          throw Object.assign(new Error('a full disk, as this test intends'), { code: 'ENOSPC' });
        }
      }
      const server = await serveHere({
        ...store,
        put: (key, size, bytes) => store.put(key, size, untilFull(bytes)),
      });
      await expectRefusal(post(server, capture(20 * MIB)), 507, 'disk is full');
      for (const folder of [SHARES, PARTS, RESERVATIONS]) expect(await store.list(folder)).toEqual([]);
    });
  });
});

test.skipIf(!hasS3)('a missing bucket is refused at the start', async () => {
  await newS3Storage();
  expect(await run(['serve', '--port', '0', '--storage', 's3://no-such-bucket'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('Cannot keep shares in s3://no-such-bucket'),
  });
});
