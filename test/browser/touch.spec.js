import { expect } from '@playwright/test';
import { X } from '../support/open.js';
import { test } from '../support/page.js';

const RUN = [
  X('first', 0, 500),
  X('second', 500, 500),
  ...Array.from({ length: 60 }, (_, i) => X('other', 0, 1000, { tid: i + 2 })),
];

test.use({ hasTouch: true });

/** Puts fingers down at the first of each pair of places, moves them to the second, and lifts them. */
async function stroke(page, ...fingers) {
  const browser = await page.context().newCDPSession(page);
  const send = (type, part) =>
    browser.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: fingers.map(([from, to], id) => ({
        id,
        x: from[0] + (to[0] - from[0]) * part,
        y: from[1] + (to[1] - from[1]) * part,
      })),
    });
  await send('touchStart', 0);
  for (const part of [0.25, 0.5, 0.75, 1]) await send('touchMove', part);
  await browser.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

/** The visible time, to the nearest ten microseconds. */
function expectView(page, ...microseconds) {
  const view = () =>
    /[#&]t=([\d.]+)_([\d.]+)/
      .exec(page.url())
      ?.slice(1)
      .map((ns) => Math.round(ns / 1e4) * 10);
  return expect.poll(view).toEqual(microseconds);
}

test('a tap selects, two fingers zoom, and one pans and scrolls', async ({ app, page }) => {
  await app.open(RUN);
  const at = (across) => app.place('Thread 5', across);
  await page.touchscreen.tap(...(await app.place('Thread 1', 0.7)));
  await expect(app.title).toHaveText('second');
  await stroke(page, [await at(0.4), await at(0.04)], [await at(0.6), await at(0.84)]);
  await expectView(page, 390, 640);
  await expect(app.title).toHaveText('second');
  const [x, y] = await at(0.1);
  await stroke(page, [await at(0.5), [x, y - 48]]);
  await expectView(page, 490, 740);
  await expect(page.locator('.scroller')).toHaveJSProperty('scrollTop', 48);
  expect(await page.evaluate(() => visualViewport.scale)).toBe(1);
});

test("a touchpad's pinch zooms at the pointer, and two fingers pan and scroll", async ({ app, page }) => {
  await app.open(RUN);
  await page.mouse.move(...(await app.place('Thread 5', 0.8)));
  await page.keyboard.down('Control');
  for (let step = 0; step < 10; step++) await page.mouse.wheel(0, -10);
  await page.keyboard.up('Control');
  await expectView(page, 400, 900);
  await page.mouse.wheel(-(await app.canvas.boundingBox()).width / 5, 3);
  await expectView(page, 300, 800);
  await page.mouse.wheel(2, 100);
  await expect(page.locator('.scroller')).toHaveJSProperty('scrollTop', 100);
});
