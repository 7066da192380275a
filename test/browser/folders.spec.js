import { gzipSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { tar, zip, zstdFrame } from '../support/archives.js';
import { startViewer } from '../support/cli.js';
import { X } from '../support/open.js';
import { test } from '../support/page.js';

const MEMBERS = {
  'n10/trace.json': [X('b', 5, 10)],
  'n2/trace.json': [X('a', 0, 10)],
  'config.json': { epochs: 3 },
};

function writeFolder({ scratch }) {
  for (const [name, content] of Object.entries(MEMBERS)) scratch.write(`run/${name}`, content);
  return `${scratch.path}/run`;
}

async function expectRanks(app) {
  await app.settled();
  await expect(app.trackNames().filter({ hasText: 'trace.json' })).toHaveText([
    'n2/trace.json',
    'n10/trace.json',
  ]);
  await app.page.getByRole('button', { name: '1 notice' }).click();
  await expect(app.page.getByRole('region', { name: 'Notices' })).toContainText('Passed over config.json');
}

test('a chosen folder opens as ranks, and again after a reload', async ({ app, page }) => {
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Choose a folder' }).click();
  await (await chooser).setFiles(writeFolder(app));
  await expectRanks(app);
  await expect(page.getByRole('button', { name: /Recent captures/ })).toBeVisible();
  await page.reload();
  await expectRanks(app);
});

test('a dropped folder opens as ranks', async ({ app, page }) => {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [writeFolder(app)], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browser.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  await expectRanks(app);
});

test('a folder named on the command line opens the same', async ({ app, page }) => {
  const viewer = await startViewer(writeFolder(app));
  try {
    await page.goto(viewer.url);
    await expectRanks(app);
  } finally {
    viewer.stop();
  }
});

for (const [kind, pack] of Object.entries({
  zip,
  'tar.gz': async (members) => gzipSync(await tar(members)),
  'tar.zst': async (members) => zstdFrame(await tar(members)),
})) {
  test(`a ${kind} opens as ranks`, async ({ app }) => {
    await app.open(await pack(MEMBERS));
    await expectRanks(app);
  });
}

test('sixty-four files are shared out among the workers, and all arrive', async ({ app }) => {
  const events = JSON.stringify(
    Array.from({ length: 1500 }, (_, i) => X('a', i, 1, { args: { note: 'x'.repeat(900) } })),
  );
  await app.openPath(Array.from({ length: 64 }, (_, rank) => app.scratch.write(`rank${rank}.json`, events)));
  await app.page.getByRole('tab', { name: 'Details' }).click();
  await expect(app.fact('Ranges')).toHaveText('96,000');
});
