import { expect } from '@playwright/test';
import { X } from '../support/open.js';
import { App, test } from '../support/page.js';

/** Opens the viewer from the page, and gives a function that posts it a capture. */
async function embed({ page }, site) {
  const popup = page.waitForEvent('popup');
  await page.evaluate((url) => void (window.viewer = window.open(url)), site);
  const viewer = new App(await popup);
  await viewer.settled('empty');
  const post = (type, events, names) =>
    page.evaluate(
      ([kind, json, rest]) => {
        // The view starts part of the way into its buffer.
        const bytes = new TextEncoder().encode(`junk${json}`).subarray(4);
        const buffer = {
          ArrayBuffer: bytes.slice().buffer,
          Uint8Array: bytes,
          Blob: new Blob([bytes]),
          File: new File([bytes], 'run.json'),
          text: json,
        }[kind];
        window.viewer.postMessage(rest ? { perfetto: { buffer, ...rest } } : buffer, '*');
      },
      [type, JSON.stringify(events), names],
    );
  return { viewer, post, heading: viewer.page.getByRole('heading', { level: 1 }) };
}

test('bytes of any kind open, whichever names are null, and anything else is refused aloud', async ({
  app,
  page,
  site,
}) => {
  const { viewer, post, heading } = await embed(app, site);
  for (const [type, names, title] of [
    ['Uint8Array', { title: 'view' }, 'view'],
    ['Blob', { title: null, fileName: 'blob.json' }, 'blob.json'],
    ['ArrayBuffer', { title: 'buffer', fileName: null }, 'buffer'],
    ['File', {}, 'run.json'],
    ['Uint8Array', undefined, 'Capture'],
  ]) {
    await post(type, [X('a', 0, 1)], names);
    await expect(heading).toHaveText(title);
  }
  await page.evaluate(() => window.viewer.postMessage({ perfetto: { timeStart: 1, timeEnd: 2 } }, '*'));
  await viewer.settled();
  await post('text', [], {});
  await expect(viewer.page.getByRole('alert')).toContainText('an ArrayBuffer, a typed array or a Blob');
});

test("a second capture opens at its own first view, without the first one's marks", async ({ app, site }) => {
  const { viewer, post, heading } = await embed(app, site);
  await post('ArrayBuffer', [X('a', 0, 1000), X('b', 100, 100)], { title: 'first' });
  await viewer.settled();
  await viewer.click('Thread 1', 0.15, 1);
  await expect(viewer.title).toHaveText('b');
  await viewer.press('f', 'm');
  await expect(viewer.page).toHaveURL(/t=92000_208000.*mark=/);
  await post('ArrayBuffer', [X('c', 0, 5000)], { title: 'second' });
  await expect(heading).toHaveText('second');
  await viewer.settled();
  expect(await viewer.spanNs()).toBe(5e6);
  await viewer.page.getByRole('tab', { name: 'Marks' }).click();
  await expect(viewer.page.getByLabel('Note')).toHaveCount(0);
});
