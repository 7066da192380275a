import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { writeCompact } from '../../bench/traces/compact.ts';
import { run } from '../support/cli.js';
import { X } from '../support/open.js';
import { App, test } from '../support/page.js';
import { everythingIn, PRIVATE_TRACE, SECRETS } from '../support/saved.js';

async function share({ page }, ...choices) {
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  for (const choice of choices) await page.getByLabel(choice).check();
  await page.getByRole('button', { name: 'Upload and get a link' }).click();
  return page.getByRole('textbox', { name: 'Share link' }).inputValue();
}

async function inCleanBrowser(browser, url, options) {
  const other = new App(
    await (await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options })).newPage(),
  );
  await other.page.goto(url);
  return other;
}

async function pictureOf(app) {
  await app.page.evaluate(() => document.fonts.ready);
  await app.settled();
  return app.picture();
}

test('a second, clean browser sees the same pixels and selection', async ({ app, page, site, browser }) => {
  await page.goto(`${site}?demo`);
  await app.settled();
  await app.row('Stream 7').hover();
  await page.getByRole('button', { name: 'Pin Stream 7' }).click();
  await app.row('data loader').getByRole('button', { expanded: true }).click();
  await page.keyboard.press('/');
  await page.keyboard.type('AllReduce');
  await page.keyboard.press('Enter');
  await expect(app.title).toHaveText('ncclAllReduce');
  await page.getByLabel('Search names').blur();
  for (const key of 'mfsss') await page.keyboard.press(key);
  await page.getByLabel('Note').fill('why is this late?');
  await page.getByRole('button', { name: 'All flows' }).click();
  await page.locator('.scroller').evaluate((scroller) => (scroller.scrollTop = 60));
  await expect(page).toHaveURL(/top=/);
  const picture = await pictureOf(app);

  const other = await inCleanBrowser(browser, await share(app));
  expect((await pictureOf(other)) === picture).toBe(true);
  await expect(other.page.getByLabel('Note')).toHaveValue('why is this late?');
  await other.page.getByRole('tab', { name: 'Details' }).click();
  await expect(other.title).toHaveText('ncclAllReduce');
  await other.page.context().close();
});

test('the bytes sent hold nothing private; the share is listed, and can be deleted', async ({
  app,
  page,
}) => {
  await app.open(PRIVATE_TRACE);
  const link = await share(app);
  const sent = await (await page.request.get(link.replace('?share=', 'api/shares/'))).body();
  expect(SECRETS.filter((secret) => (everythingIn(sent) + link).includes(secret))).toEqual([]);
  await expect(page.getByRole('dialog')).toContainText(/5 ranges.*until.*works only on this machine/);
  await page.goto(link.split('?')[0]);
  await page.getByRole('button', { name: 'Delete the share of capture' }).click();
  await expect(page.getByRole('region', { name: 'Your shares' })).toBeHidden();
  await page.goto(link);
  await expect(page.getByRole('alert')).toContainText('expired or was deleted');
});

test('a share can be trimmed to the selection and the visible tracks, without arguments', async ({
  app,
  page,
  browser,
}) => {
  await app.open([X('early', 0, 10), X('kept', 50, 50, { args: { n: 1 } }), X('hidden', 50, 50, { tid: 2 })]);
  await app.click('Thread 1', 0.8);
  await expect(app.title).toHaveText('kept');
  await app.row('Thread 2').hover();
  await page.getByRole('button', { name: 'Hide Thread 2' }).click();
  const other = await inCleanBrowser(
    browser,
    await share(app, 'Only the selected time', 'Only the tracks', 'Leave out arguments'),
  );
  await expect(other.title).toHaveText('kept');
  await expect(other.fact('n')).toHaveCount(0);
  await other.page.keyboard.press('Escape');
  await expect(other.fact('Ranges')).toHaveText('1');
  await other.page.context().close();
});

test('an upload can be cancelled', async ({ app, page }) => {
  await app.open([X('a', 0, 1)]);
  await page.route('**/api/shares', () => {});
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await page.getByRole('button', { name: 'Upload and get a link' }).click();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('alert')).toContainText('The upload was cancelled.');
});

test('a large share shows its view before the rest has arrived', async ({ app, page, site }) => {
  const [json, saved] = ['large.json', 'large.rscope'].map((name) => join(app.scratch.path, name));
  writeCompact(json, 1_200_000);
  await run(['convert', json, '-o', saved]);
  const bytes = readFileSync(saved);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/large.rscope', async (route) => {
    const [start, last] = /(\d+)-(\d+)/.exec(route.request().headers().range)?.slice(1).map(Number) ?? [];
    if (start === 0 && last === bytes.length - 1) await released;
    const body = start === undefined ? bytes : bytes.subarray(start, last + 1);
    await route.fulfill({
      status: start === undefined ? 200 : 206,
      body,
      headers: { 'accept-ranges': 'bytes' },
    });
  });
  await page.goto(`${site}?url=large.rscope#v=1&t=300000000_301000000`);
  await expect(app.html).toHaveAttribute('data-preview');
  await page.evaluate(() => document.fonts.ready);
  await app.settled('loading');
  const early = await app.picture();
  release();
  expect((await pictureOf(app)) === early).toBe(true);
});

test('one HTML file opens offline at the same view, whatever its names hold', async ({
  app,
  page,
  browser,
}) => {
  const name = '</script><!-- capture --><img src=x onerror="throw 1">';
  await app.open([X('first', 0, 10), X(name, 50, 50)]);
  await app.click('Thread 1', 0.8);
  await expect(app.title).toHaveText(name);
  await page.keyboard.press('m');
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Save as one HTML file' }).click(),
  ]);
  const file = join(app.scratch.path, download.suggestedFilename());
  await download.saveAs(file);
  const other = await inCleanBrowser(browser, pathToFileURL(file).href, { offline: true });
  expect((await pictureOf(other)) === (await pictureOf(app))).toBe(true);
  await other.page.getByRole('tab', { name: 'Details' }).click();
  await expect(other.title).toHaveText(name);
  await other.page.context().close();
});

for (const way of ['iframe', 'opener']) {
  test(`another site hands over a capture by Perfetto's handshake, as its ${way}, and hears only PONG`, async ({
    app,
    page,
    site,
  }) => {
    await app.open([X('earlier', 0, 1)]);
    const server = createServer((_, response) =>
      response.setHeader('Content-Type', 'text/html').end('<body>'),
    ).listen(0, '127.0.0.1');
    await once(server, 'listening');
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    const opened = way === 'opener' ? page.waitForEvent('popup') : page.frameLocator('iframe');
    await page.evaluate(
      ([how, src, json]) => {
        const frame = () =>
          document.body.appendChild(
            Object.assign(document.createElement('iframe'), { src, width: 1200, height: 700 }),
          );
        const viewer = how === 'opener' ? window.open(src) : frame().contentWindow;
        const timer = setInterval(() => viewer.postMessage('PING', '*'), 50);
        window.heard = new Set();
        addEventListener('message', ({ data }) => {
          clearInterval(timer);
          if (window.heard.size === 0)
            viewer.postMessage(
              { perfetto: { buffer: new TextEncoder().encode(json).buffer, title: 'CI run 7' } },
              '*',
            );
          window.heard.add(data);
        });
      },
      [way, site, JSON.stringify([X('handed over', 0, 1)])],
    );
    const viewer = await opened;
    await expect(viewer.getByText('CI run 7')).toBeVisible();
    expect(await page.evaluate(() => [...window.heard])).toEqual(['PONG']);
    if (way === 'iframe')
      await expect(viewer.getByRole('button', { name: 'Recent captures and your shares' })).toHaveCount(0);
    server.closeAllConnections();
    server.close();
  });
}
