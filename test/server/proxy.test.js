// The server with a real nginx in front.
import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SHARES } from '../../src/server/layout.ts';
import { openStore } from '../../src/server/stores/open.ts';
import { run, startViewer } from '../support/cli.js';
import { behindNginx, hasNginx } from './nginx.js';
import {
  bearer,
  capture,
  expectBytes,
  expectRefusal,
  get,
  MIB,
  namesIn,
  newFolderStorage,
  post,
  remove,
  serve,
  share,
} from './support.js';

const [, DOCUMENTED] = /proxy_pass .*;([^}]+)\}/.exec(readFileSync('docs/hosting.md', 'utf8'));
const HTTP_1_1 = 'proxy_http_version 1.1;';
const NO_DELETES = 'if ($request_method = DELETE) { return 404; }';
const env = { RANGESCOPE_TOKEN: 'token' };
const FILE = 'test/fixtures/cases/ties.json';

/** The server takes each upload, but its answer does not fit nginx's buffer. So nginx sends 502, or does as `onLoss` says. */
const losingAnswers = (server, onLoss = '') => `
  if ($request_method = POST) { rewrite ^ /traces/lossy last; }
  location = /traces/lossy { proxy_pass ${server.url}api/shares; proxy_buffer_size 64; ${onLoss} }
  location = /traces/hang-up { return 444; }`;

async function serveWithToken() {
  const storage = newFolderStorage();
  const store = await openStore(storage);
  return { server: await serve(['--storage', storage], env), shares: () => namesIn(store, SHARES) };
}

describe.skipIf(!hasNginx)('behind nginx', () => {
  test.each([
    ['a plain proxy_pass', ''],
    ["the manual's settings", DOCUMENTED],
    ['connections that are kept open', `${HTTP_1_1} proxy_set_header Connection "";`],
    ['settings for WebSockets', `${HTTP_1_1} proxy_set_header Connection upgrade;`],
    ["the client's Host", 'proxy_set_header Host $http_host;'],
    [
      'a Connection like a browser’s, and a forwarding header',
      `${HTTP_1_1} proxy_set_header Connection keep-alive; proxy_set_header X-Forwarded-For $remote_addr;`,
    ],
  ])('with no token and %s, only direct uploads are taken', async (_, directives) => {
    const storage = newFolderStorage();
    const server = await serve(['--storage', storage]);
    await expectRefusal(post(await behindNginx(server, directives), capture()), 403, 'RANGESCOPE_TOKEN');
    const { id } = await share(server, capture());
    expect(await namesIn(await openStore(storage), SHARES)).toEqual([id]);
  });

  test('the viewer refuses them too, and the command line says why', async () => {
    const viewer = await startViewer();
    onTestFinished(() => viewer.stopAndWait());
    expect(await run(['share', FILE, '--server', (await behindNginx(viewer)).url])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('not through a proxy'),
    });
  });

  test.each([
    ['a plain proxy_pass', '', MIB],
    ["the manual's settings", DOCUMENTED, 20 * MIB],
  ])('with a token and %s, a share is taken, read and deleted', async (_, directives, size) => {
    const front = await behindNginx(await serve([], { RANGESCOPE_TOKEN: 'token' }), directives);
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(front.url)).text());
    const { headers } = await fetch(new URL(script, front.url), { method: 'HEAD' });
    expect(headers.get('cache-control')).toContain('immutable');
    const bytes = capture(size);
    await expectRefusal(post(front, capture()), 401, 'needs a token');
    const { id, deleteSecret } = await share(front, bytes, bearer('token'));
    await expectBytes(get(front, id), bytes);
    await expectBytes(get(front, id, { range: 'bytes=5-9' }), bytes.subarray(5, 10), 206);
    expect((await remove(front, id, deleteSecret)).status).toBe(204);
  });

  test("nginx's own 404 is not a deletion, though the server's, passed on, is", async () => {
    const { server, shares } = await serveWithToken();
    const { id, deleteSecret } = await share(server, capture(), bearer('token'));
    const unshare = ({ url }) => run(['unshare', `${url}?share=${id}`, deleteSecret]);
    expect(await unshare(await behindNginx(server, NO_DELETES))).toMatchObject({
      status: 1,
      stderr: 'Not deleted. The server answered 404.\n',
    });
    expect(await shares()).toEqual([id]);
    const front = await behindNginx(server);
    expect(await unshare(front)).toMatchObject({ status: 0, stderr: 'Deleted.\n' });
    expect(await shares()).toEqual([]);
    expect(await unshare(front)).toMatchObject({ status: 0, stderr: expect.stringContaining('already') });
  });

  test.each([
    ['a 502', ''],
    ['a closed connection', 'error_page 502 = /traces/hang-up;'],
  ])('a share whose answer is lost to %s is deleted again', async (_, onLoss) => {
    const { server, shares } = await serveWithToken();
    const front = await behindNginx(server, losingAnswers(server, onLoss));
    expect(await run(['share', FILE, '--server', front.url], { env })).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('What had arrived was deleted.'),
    });
    expect(await shares()).toEqual([]);
  });

  test('when the answer is lost and the deletion fails too, the printed secret deletes the share later', async () => {
    const { server, shares } = await serveWithToken();
    const broken = await behindNginx(server, NO_DELETES + losingAnswers(server));
    const { status, stderr } = await run(['share', FILE, '--server', broken.url], { env });
    expect([status, await shares()]).toEqual([1, [expect.any(String)]]);
    const [, secret] = /all the same, run: rangescope unshare '.*' (\w+)/.exec(stderr);
    const mended = await behindNginx(server);
    expect((await run(['unshare', mended.url, secret])).stderr).toBe('Deleted.\n');
    expect(await shares()).toEqual([]);
  });
});
