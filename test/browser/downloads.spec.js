// A download that fails is refused with its real cause.
import { expect } from '@playwright/test';
import { run } from '../support/cli.js';
import { CAUSES, faultyHost } from '../support/faulty-host.js';
import { X } from '../support/open.js';
import { test } from '../support/page.js';

let host;
test.beforeEach(async () => (host = await faultyHost()));
test.afterEach(() => host.stop());

for (const [path, cause] of [
  ...CAUSES,
  ['first-part-cut', 'The download broke off'],
  ['part-cut', 'The download broke off'],
  ['part-short', 'The download broke off'],
  ['part-forbidden', 'denies you access (HTTP 403)'],
]) {
  test(`${path}: ${cause}`, async ({ app, page, site }) => {
    await page.goto(`${site}?url=${host.url}/${path}`);
    await expect(page.getByRole('alert')).toContainText(cause, { timeout: 60_000 });
    await app.settled('error');
  });
}

test('a host that is down is not blamed on CORS', async ({ page, site }) => {
  host.stop();
  await page.goto(`${site}?url=${host.url}/run.json`);
  await expect(page.getByRole('alert')).toContainText('cannot be reached');
  await expect(page.getByRole('alert')).not.toContainText('CORS');
});

test('a share opens with a full stop after its link, and a cut link is not called expired', async ({
  app,
  page,
  site,
}) => {
  const { stdout } = await run(['share', app.scratch.write('run.json', [X('a', 0, 1)]), '--server', site]);
  await page.goto(`${stdout.trim()}.`);
  await app.settled();
  await page.goto(stdout.trim().slice(0, -1));
  await expect(page.getByRole('alert')).toContainText('The link is incomplete');
});
