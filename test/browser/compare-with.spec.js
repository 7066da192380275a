import { expect } from '@playwright/test';
import { training } from '../support/gpu.js';
import { test } from '../support/page.js';

async function compareWith({ page }, path) {
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Compare with another run' }).click();
  await (await chooser).setFiles(path);
}

test('the open capture is compared with the run that overwrote its file, also after a reload', async ({
  app,
  page,
}) => {
  await app.openPath(app.scratch.write('trace.json', training(70, 'a', 1.7e15)));
  await compareWith(app, app.scratch.write('trace.json', training(35, 'a', 1.7e15 + 600e6)));
  const stepTime = page.getByRole('row', { name: 'Step time' }).getByRole('cell');
  await expect(stepTime).toHaveText(['175 ms', '140 ms', /−35 ms/]);
  const names = await page.getByLabel('Before', { exact: true }).getByRole('option').allTextContents();
  expect(new Set(names).size).toBe(2);
  await expect(page).toHaveURL(/tab=Compare/);
  await page.reload();
  await expect(stepTime).toHaveText(['175 ms', '140 ms', /−35 ms/]);
});

test('the open capture is the one before, whatever the names', async ({ app, page }) => {
  await app.openPath(app.scratch.write('z.json', training(70, 'a')));
  await compareWith(app, app.scratch.write('a.json', training(35, 'a')));
  await expect(page.getByRole('row', { name: 'Step time' })).toContainText('−35 ms');
});

test('a file that cannot open is named, and the open capture stays', async ({ app, page }) => {
  await app.open(training(70, 'a'));
  await compareWith(app, app.scratch.write('notes.txt', 'no capture'));
  await expect(page.getByRole('alert')).toContainText('Cannot open notes.txt');
  await expect(page.getByRole('button', { name: 'Compare with another run' })).toBeVisible();
});

test('a run can be compared with itself, though a copy would otherwise be passed over', async ({
  app,
  page,
}) => {
  const runs = Array.from({ length: 5 }, (_, i) => training(70, 'a', 1.7e15 + i * 1.05e6));
  const path = app.scratch.write('trace.json', runs.flat());
  await app.openPath(path);
  await compareWith(app, path);
  const stepTime = page.getByRole('row', { name: 'Step time' }).getByRole('cell');
  await expect(stepTime).toHaveText(['175 ms', '175 ms', /0/]);
});
