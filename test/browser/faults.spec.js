import { expect } from '@playwright/test';
import { X } from '../support/open.js';
import { App, test } from '../support/page.js';

const RUN = [X('step', 0, 10), X('load', 0, 5)];

/** These tests cause errors, which the usual fixture would fail on. */
const faulty = test.extend({
  async broken({ app, context, site }, provide) {
    const page = await context.newPage();
    await page.goto(site);
    await provide(new App(page, app.scratch));
  },
});

async function recover(app, message, remedy) {
  await expect(app.page.getByRole('alert')).toContainText(message);
  await app.page.getByRole('button', { name: remedy }).click();
  await expect(app.page.getByRole('alert')).toBeHidden();
  await app.settled();
}

async function expectWorking(app) {
  await app.click('Thread 1', 0.8);
  await expect(app.title).toHaveText('step');
}

faulty('a worker that stops is reported, and the capture opens again at its view', async ({ broken }) => {
  await broken.open(RUN);
  await broken.click('Thread 1', 0.2, 1);
  await expect(broken.page).toHaveURL(/sel=/);
  await broken.page.workers()[0].evaluate(() => void setTimeout(() => reportError(new Error('gone'))));
  await recover(broken, 'The worker that reads captures stopped.', 'Open it again');
  await expect(broken.title).toHaveText('load');
  await expectWorking(broken);
});

faulty(
  'a worker that ends with no event is noticed by its silence, and an idle one is not',
  async ({ broken }) => {
    const { page } = broken;
    await page.clock.install();
    await broken.open(RUN);
    const [worker] = page.workers();
    for (let check = 0; check < 8; check++) {
      await page.clock.fastForward(5000);
      await worker.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
    }
    await expect(page.getByRole('alert')).toBeHidden();
    await Promise.all([worker.waitForEvent('close'), worker.evaluate(() => void setTimeout(close))]);
    for (let check = 0; check < 8; check++) await page.clock.fastForward(5000);
    await recover(broken, 'has not answered for 30 seconds', 'Open it again');
    await expectWorking(broken);
  },
);

faulty('a worker that cannot be fetched asks for a reload', async ({ broken, site }) => {
  // The route stays in place, since taking it away while the page loads can leave a request hanging.
  let isDown = true;
  await broken.page.route('**/engine.worker-*', (route) => (isDown ? route.abort() : route.continue()));
  await broken.page.goto(`${site}?demo`);
  await expect(broken.page.getByRole('alert')).toBeVisible();
  isDown = false;
  await recover(broken, 'The worker that reads captures stopped.', 'Reload');
});

faulty('a failed draw is reported, and the page starts afresh', async ({ broken }) => {
  await broken.open(RUN);
  await broken.canvas.evaluate((canvas) => {
    canvas.getContext('2d').putImageData = () => {
      throw new RangeError('Out of memory');
    };
  });
  await broken.press('w');
  await recover(broken, 'what you see may be incomplete: Out of memory.', 'Start afresh');
  await expectWorking(broken);
});

faulty('a tab that fails to render leaves the rest working, and can be tried again', async ({ broken }) => {
  const { page } = broken;
  await broken.open(RUN);
  await page.evaluate(() => {
    document.createElement = (tag) => {
      if (tag === 'table') throw new Error('No tables');
      return Document.prototype.createElement.call(document, tag);
    };
  });
  await page.getByRole('tab', { name: 'Statistics' }).click();
  await expect(page.getByRole('alert')).toBeVisible();
  await expectWorking(broken);
  await page.getByRole('tab', { name: 'Statistics' }).click();
  await expect(page.getByRole('alert')).toBeVisible();
  await page.evaluate(() => delete document.createElement);
  await recover(broken, 'This tab could not be shown: No tables.', 'Try again');
  await expect(page.getByRole('rowheader')).toHaveText(['step', 'load']);
});

test('a load that ended the tab is not repeated unasked, unlike one that was left', async ({
  app,
  page,
  site,
}) => {
  let isEndless = true;
  await page.route('**/run.json', (route) => isEndless || route.fulfill({ json: RUN }));
  await page.goto(`${site}?url=run.json`);
  await page.reload();
  await expect(page.getByRole('button', { name: 'Cancel' })).toBeVisible();
  // A crash gives a page no last event.
  await page.evaluate(() => (Storage.prototype.removeItem = () => {}));
  isEndless = false;
  await page.reload();
  await recover(app, 'This tab stopped while it was opening the link', 'Open this address');
});
