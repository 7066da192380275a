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
const FILE = 'test/fixtures/cases/ties.json';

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
});
