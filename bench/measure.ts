import { createReadStream } from 'node:fs';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { quantile } from 'd3';
import { VIEWPORT, withPage } from './browser.ts';
import { watchMemory } from './processes.ts';
import { RANGESCOPE, type Viewer } from './viewers.ts';

const HOLD_MS = 1500;
const KEY_REPEAT_MS = 50;

export interface Measurement {
  readonly pictureMs: number;
  readonly openMs: number;
  readonly memoryMb: number;
  readonly zoomP95Ms: number;
  readonly browser: string;
}

/**
 * Runs in a page or a worker. `longestStall()` gives the longest that a timer has been kept waiting since
 * the call before, which no task can have outlasted.
 */
export const STALL_WATCH = `{
  let [last, longest] = [performance.now(), 0];
  const tick = () => (longest = Math.max(longest, -last + (last = performance.now())));
  setInterval(tick, 4);
  self.longestStall = () => [tick(), (longest = 0)][0];
}`;

/** Sends input over and over. It is not awaited until the end, so a busy page cannot lengthen the time. */
export async function keepSending(
  forMs: number,
  everyMs: number,
  send: (progress: number) => Promise<void>,
): Promise<void> {
  const sent: Promise<void>[] = [];
  for (const start = performance.now(); performance.now() < start + forMs; await sleep(everyMs))
    sent.push(send((performance.now() - start) / forMs));
  await Promise.all(sent);
}

export async function holdKey(page: Page, key: string, forMs: number): Promise<void> {
  const released = sleep(forMs + KEY_REPEAT_MS).then(() => page.keyboard.up(key));
  await Promise.all([keepSending(forMs, KEY_REPEAT_MS, () => page.keyboard.down(key)), released]);
}

export async function pointAtTracks(page: Page): Promise<void> {
  await page.mouse.move(VIEWPORT.width * 0.65, VIEWPORT.height * 0.4);
  await page.evaluate('probe.settled()');
}

/** Holds W, then S. */
export async function zoomFrameTimes(page: Page): Promise<number[]> {
  await pointAtTracks(page);
  const frameTimes = page.evaluate<number[]>(`probe.frameTimes(${HOLD_MS * 2})`);
  const zoomedIn = holdKey(page, 'w', HOLD_MS - KEY_REPEAT_MS);
  await sleep(HOLD_MS);
  await Promise.all([zoomedIn, holdKey(page, 's', HOLD_MS - KEY_REPEAT_MS)]);
  return frameTimes;
}

/** Gives files to a viewer's empty page. */
export async function open(page: Page, viewer: Viewer, files: readonly string[]) {
  // No viewer is to wait for the disk, where the system has room to keep the files.
  for (const file of files) await finished(createReadStream(file, { highWaterMark: 8 << 20 }).resume());
  const stopWatching = watchMemory();
  await page.locator(viewer.fileInput).first().setInputFiles(files);
  const opened = page.evaluate<number>('probe.opened');
  const memoryMb = await opened.then(stopWatching, stopWatching);
  const openMs = await opened;
  return {
    pictureMs: (await page.evaluate<number | undefined>('probe.pictureMs')) ?? openMs,
    openMs,
    memoryMb,
  };
}

export function measure(viewer: Viewer, folder: string, files: readonly string[]): Promise<Measurement> {
  return withPage(viewer, folder, async (page) => ({
    ...(await open(page, viewer, files)),
    zoomP95Ms: quantile(await zoomFrameTimes(page), 0.95)!,
    browser: page.context().browser()?.version() ?? '',
  }));
}

/** How long the browser's own gunzip takes over a file, with nothing done with the bytes. */
export function gunzipMs(folder: string, file: string): Promise<number> {
  return withPage(RANGESCOPE, folder, async (page) => {
    await page.setContent('<input type="file">');
    await page.locator('input').setInputFiles(file);
    return page.evaluate<number>(`(async (start) => {
      const [file] = document.querySelector('input').files;
      await file.stream().pipeThrough(new DecompressionStream('gzip')).pipeTo(new WritableStream());
      return performance.now() - start;
    })(performance.now())`);
  });
}
