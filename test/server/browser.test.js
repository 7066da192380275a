// What only a real browser can show.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { chromium } from '@playwright/test';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { CHROMIUM_FLAGS, chromiumPath } from '../../scripts/chromium.ts';
import { SHARES } from '../../src/server/layout.ts';
import { openStore } from '../../src/server/stores/open.ts';
import { behindNginx, hasNginx } from './nginx.js';
import { capture, MIB, namesIn, newFolderStorage, serve, share } from './support.js';

const browser = await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
afterAll(() => browser.close());

async function pageAt(url) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(url);
  return page;
}

const upload = (page, start, size, token) =>
  page.evaluate(
    (sent) =>
      new Promise((resolve) => {
        const request = new XMLHttpRequest();
        request.open('POST', 'api/shares');
        request.setRequestHeader('Content-Type', 'application/octet-stream');
        request.setRequestHeader('Authorization', `Bearer ${sent.token}`);
        request.addEventListener('loadend', () => resolve(`${request.status} ${request.responseText}`));
        request.send(new Blob([sent.start, new Uint8Array(sent.size)]));
      }),
    { start, size, token },
  );

test('XMLHttpRequest gets the sentence for a large upload, refused before or after its first bytes', async () => {
  const server = await serve(['--max-share-mib', '100'], { RANGESCOPE_TOKEN: 'token' });
  const page = await pageAt(server.url);
  expect(await upload(page, 'RSCOPE\r\n', 120 * MIB, 'token')).toMatch(/^413 The capture is 120 MiB/);
  expect(await upload(page, 'RSCOPE\r\n', 80 * MIB, 'wrong')).toMatch(/^401 That upload token is wrong/);
  expect(await upload(page, '{}', 80 * MIB, 'token')).toMatch(/^415 That is not a saved capture/);
  expect(await upload(page, 'RSCOPE\r\n', MIB, 'token')).toMatch(/^201 /);
});

test.skipIf(!hasNginx).each([
  ['by default', ''],
  ['if it passes on Connection', 'proxy_http_version 1.1; proxy_set_header Connection $http_connection;'],
])('with no token, the page can upload directly, but not through nginx %s', async (_, directives) => {
  const server = await serve();
  expect(await upload(await pageAt(server.url), 'RSCOPE\r\n', 100)).toMatch(/^201 /);
  const proxied = await pageAt((await behindNginx(server, directives)).url);
  expect(await upload(proxied, 'RSCOPE\r\n', 100)).toMatch(/^403 .* not through a proxy/);
});

test('another site can frame the page, but cannot upload, read or delete', async () => {
  const storage = newFolderStorage();
  const server = await serve(['--storage', storage]);
  const { id, deleteSecret } = await share(server, capture());
  const otherSite = createServer((_, response) =>
    response.setHeader('Content-Type', 'text/html').end(`<iframe src="${server.url}"></iframe>`),
  ).listen(0, '127.0.0.1');
  onTestFinished(() => void otherSite.close());
  await once(otherSite, 'listening');
  const page = await pageAt(`http://localhost:${otherSite.address().port}/`);
  expect(await page.frames()[1].evaluate(async () => (await fetch('api/config')).status)).toBe(200);
  const statuses = await page.evaluate(
    async ([shares, shared, secret]) => {
      const body = new Blob(['RSCOPE\r\n'], { type: 'application/octet-stream' });
      const attempts = await Promise.allSettled([
        fetch(shares, { method: 'POST', body }),
        fetch(shares, { method: 'POST', body, mode: 'no-cors' }),
        fetch(`${shares}/${shared}`),
        fetch(`${shares}/${shared}`, { method: 'DELETE', headers: { Authorization: `Bearer ${secret}` } }),
      ]);
      return attempts.map(({ value }) => value?.status ?? 0);
    },
    [`${server.url}api/shares`, id, deleteSecret],
  );
  expect(statuses).toEqual([0, 0, 0, 0]);
  expect(await namesIn(await openStore(storage), SHARES)).toEqual([id]);
});
