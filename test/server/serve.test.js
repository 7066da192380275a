// Who may do what, and how the command starts.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/cli.js';
import {
  bearer,
  capture,
  configOf,
  expectBytes,
  expectRefusal,
  get,
  MIB,
  newFolderStorage,
  OCTETS,
  post,
  rawRequest,
  remove,
  serve,
  share,
} from './support.js';

function askAs(host, server, path = 'api/config') {
  const { sending, answer } = rawRequest(server, 'GET', path, { host });
  sending.end();
  return answer;
}

test('by default it is for this machine alone, and says what its limits are', async () => {
  const server = await serve();
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await configOf(server)).toEqual({
    needsToken: false,
    maxBytes: 4096 * MIB,
    expiryDays: 30,
    isLocalOnly: true,
  });
  for (const path of ['', 'api/config'])
    expect((await askAs('rebound.example', server, path)).status).toBe(403);
});

test('with a token, uploading needs it, reading does not, and any Host will do', async () => {
  const server = await serve([], { RANGESCOPE_TOKEN: 'open sesame' });
  const bytes = capture();
  expect(await configOf(server)).toMatchObject({ needsToken: true, isLocalOnly: false });
  await expectRefusal(post(server, bytes), 401, 'needs a token');
  await expectRefusal(post(server, bytes, bearer('open')), 401, 'token is wrong');
  const { id } = await share(server, bytes, bearer('open sesame'));
  await expectBytes(get(server, id), bytes);
  await expectRefusal(remove(server, id, 'open sesame'), 403, 'delete secret');
  expect((await askAs('traces.example', server)).status).toBe(200);
});

test.each([
  ['short', 'open sesame', 20, 429],
  ['long', 'a token of twenty-nine letters', 30, 201],
])('guesses are throttled only if they could succeed: a %s token', async (_, token, answered, thenRight) => {
  const server = await serve([], { RANGESCOPE_TOKEN: token });
  const guesses = await Promise.all(
    Array.from({ length: 30 }, (_, i) => post(server, capture(), bearer(`guess ${i}`))),
  );
  expect(guesses.filter(({ status }) => status === 401)).toHaveLength(answered);
  expect((await post(server, capture(), bearer(token))).status).toBe(thenRight);
  expect(server.stderr().includes('will pause all uploads')).toBe(thenRight === 429);
});

test('beyond loopback it makes up a token if given none', async () => {
  const server = await serve(['--host', '0.0.0.0']);
  const local = { url: server.url.replace('0.0.0.0', '127.0.0.1') };
  await expectRefusal(post(local, capture()), 401, 'needs a token');
  await share(local, capture(), bearer(/token for this run is (\w{32})/.exec(server.stderr())[1]));
});

test('a refusal reaches fetch while it is still sending', async () => {
  const server = await serve(['--max-share-mib', '1']);
  await share(server, capture(MIB));
  await expectRefusal(post(server, capture(MIB + 1)), 413, 'limit of 1 MiB');
  await expectRefusal(post(server, Buffer.alloc(100 * MIB)), 413, 'is 100 MiB');
});

test('an upload needs a length, and a type that no form can send', async () => {
  const server = await serve();
  await expectRefusal(post(server, capture(), { 'content-type': 'text/plain' }), 415, 'Content-Type');
  const { sending, answer } = rawRequest(server, 'POST', 'api/shares', OCTETS);
  sending.write(capture());
  sending.end();
  expect((await answer).status).toBe(411);
});

test('nothing lists shares or reaches past them', async () => {
  const server = await serve();
  const { id } = await share(server, capture());
  for (const path of ['api/shares', 'api/shares/', `v1/shares/${id}`, `api/shares/..%2Fstarts%2F${id}`])
    expect((await fetch(server.url + path)).status).toBe(404);
});

test('workers are served with a policy that allows no eval', async () => {
  const server = await serve();
  const { assets } = await (await fetch(new URL('site-files.json', server.url))).json();
  const worker = assets.find((name) => name.includes('engine.worker'));
  const { headers } = await fetch(new URL(worker, server.url));
  expect(headers.get('content-security-policy')).toContain("script-src 'self' 'wasm-unsafe-eval';");
});

test('no answer leaks a link or lets another site read it, and a share is never a page', async () => {
  const server = await serve();
  const { id } = await share(server, capture());
  const [page, download, missing] = await Promise.all([fetch(server.url), get(server, id), get(server, 'x')]);
  for (const { headers } of [page, download, missing]) {
    expect(headers.get('referrer-policy')).toBe('no-referrer');
    expect(headers.get('x-content-type-options')).toBe('nosniff');
    expect(headers.has('access-control-allow-origin')).toBe(false);
  }
  expect(page.headers.get('cache-control')).toBe('no-cache');
  expect(Object.fromEntries(download.headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': 'attachment',
  });
  for (const site of ['cross-site', 'same-site'])
    await expectRefusal(get(server, id, { 'sec-fetch-site': site }), 403, 'Another site');
});

test('storage that breaks fails the health check and uploads, and stops a new server starting', async () => {
  const storage = newFolderStorage();
  const server = await serve(['--storage', storage]);
  rmSync(join(storage, 'v1'), { recursive: true });
  writeFileSync(join(storage, 'v1'), '');
  await expectRefusal(fetch(`${server.url}api/health`), 503, 'storage failed');
  await expectRefusal(post(server, capture()), 503, 'storage failed');
  expect(await run(['serve', '--port', '0', '--storage', storage])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('choose another with --storage'),
  });
});

test.each([
  [['--storage', 'gs://bucket'], 1, 'Give a folder or s3://'],
  [['--expiry-days', '0'], 2, 'from 1'],
  [['--max-share-mib', '6000'], 2, 'to 5120'],
])('%j is refused', async (args, status, words) => {
  expect(await run(['serve', ...args])).toMatchObject({ status, stderr: expect.stringContaining(words) });
});
