import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { writeCompact } from '../../bench/traces/compact.ts';
import { run } from '../support/cli.js';
import { AWKWARD_TRACE } from '../support/exports.js';
import { X } from '../support/open.js';
import { test } from '../support/page.js';
import { PRIVATE_TRACE, SECRETS } from '../support/saved.js';

const openDialog = (page) => page.getByRole('button', { name: 'Export', exact: true }).click();

async function downloaded(page, button) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: button }).click(),
  ]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

test('each format is what the command line writes', async ({ app, page }) => {
  const input = app.scratch.write('run.json', AWKWARD_TRACE);
  await app.openPath(input);
  await openDialog(page);
  await page.getByLabel('Include private details').check();
  const formats = {
    'Trace Event JSON': '.json',
    'Gzipped JSON': '.json.gz',
    CSV: '.csv',
    Parquet: '.parquet',
  };
  for (const [button, ending] of Object.entries(formats)) {
    const { name, bytes } = await downloaded(page, button);
    const output = join(app.scratch.path, `out${ending}`);
    await run(['convert', input, '-o', output]);
    const [ours, theirs] = [bytes, readFileSync(output)].map((file) =>
      ending === '.json.gz' ? gunzipSync(file) : file,
    );
    expect([name, ours.equals(theirs)]).toEqual([`run${ending}`, true]);
    await expect(page.getByRole('dialog')).toContainText(
      /Exported.*4 flows.*leaves out 1 track.*details are kept/,
    );
  }
});

test('private details are left out unless they are asked for', async ({ app, page }) => {
  await app.open(PRIVATE_TRACE);
  await openDialog(page);
  const text = String((await downloaded(page, 'CSV')).bytes);
  expect([text.includes('model.py'), SECRETS.filter((secret) => text.includes(secret))]).toEqual([true, []]);
  await expect(page.getByRole('dialog')).toContainText('private details replaced. Others may remain.');
});

test('an export can be trimmed to the selection and the visible tracks', async ({ app, page }) => {
  await app.open([X('early', 0, 10), X('kept', 50, 50), X('hidden', 50, 50, { tid: 2 })]);
  await app.click('Thread 1', 0.8);
  await expect(app.title).toHaveText('kept');
  await app.row('Thread 2').hover();
  await page.getByRole('button', { name: 'Hide Thread 2' }).click();
  await openDialog(page);
  for (const choice of ['Only the selected time', 'Only the tracks']) await page.getByLabel(choice).check();
  const { traceEvents } = JSON.parse((await downloaded(page, 'Trace Event JSON')).bytes);
  expect(traceEvents.filter(({ ph }) => ph === 'X')).toMatchObject([{ name: 'kept', ts: 50, dur: 50 }]);
});

test('a long export shows progress, and cancelling it downloads nothing', async ({ app, page }) => {
  const path = join(app.scratch.path, 'large.json');
  writeCompact(path, 2_000_000);
  await app.openPath(path);
  const names = [];
  page.on('download', (download) => names.push(download.suggestedFilename()));
  await openDialog(page);
  await page.getByRole('button', { name: 'Gzipped JSON' }).click();
  await page.waitForFunction(() => {
    const isUnderWay = document.querySelector('dialog progress').value > 0;
    if (isUnderWay) document.querySelector('dialog [role=status] button').click();
    return isUnderWay;
  });
  await expect(page.getByRole('dialog')).toContainText('Pick a format');
  await downloaded(page, 'Parquet');
  expect(names).toEqual(['large.parquet']);
});

for (const [deviceScaleFactor, colorScheme] of [
  [1, 'light'],
  [2, 'dark'],
]) {
  test.describe(`at density ${deviceScaleFactor}`, () => {
    test.use({ deviceScaleFactor, colorScheme });

    test("the picture has the canvases' own pixels, and the names beside them", async ({
      app,
      page,
      site,
    }) => {
      await page.goto(`${site}?demo`);
      await app.settled();
      await openDialog(page);
      const { name, bytes } = await downloaded(page, 'Save as PNG');
      const found = await page.evaluate(async (base64) => {
        const image = await createImageBitmap(
          new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]),
        );
        const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
        context.drawImage(image, 0, 0);
        const origin = document.querySelector('.ruler-row').getBoundingClientRect();
        function pixelsOver(element) {
          const { x, y, width, height } = element.getBoundingClientRect();
          const box = [x - origin.x, y - origin.y, width, height].map((px) =>
            Math.round(px * devicePixelRatio),
          );
          return new Uint32Array(context.getImageData(...box).data.buffer);
        }
        const differing = ['canvas.tracks', 'canvas.ruler'].map((selector) => {
          const canvas = document.querySelector(selector);
          const own = new Uint32Array(
            canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer,
          );
          return pixelsOver(canvas).findIndex((pixel, i) => pixel !== own[i]);
        });
        const names = [...document.querySelectorAll('.track-name')].slice(0, 8);
        return { differing, inked: names.filter((label) => new Set(pixelsOver(label)).size > 10).length };
      }, bytes.toString('base64'));
      expect([name.endsWith('.png'), found]).toEqual([true, { differing: [-1, -1], inked: 8 }]);
    });
  });
}
