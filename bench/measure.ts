import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { quantile } from 'd3';
import { VIEWPORT, withPage } from './browser.ts';
import { watchMemory } from './processes.ts';
import type { Viewer } from './viewers.ts';

const HOLD_MS = 1500;
const KEY_REPEAT_MS = 50;

export interface Measurement {
  readonly openMs: number;
  readonly memoryMb: number;
  readonly zoomP95Ms: number;
  readonly browser: string;
}

/** Holds W, then S. The key events are not awaited, so a busy page cannot lengthen the hold. */
export async function zoomFrameTimes(page: Page): Promise<number[]> {
  await page.mouse.move(VIEWPORT.width * 0.65, VIEWPORT.height * 0.4);
  await page.evaluate('probe.settled()');
  const frameTimes = page.evaluate<number[]>(`probe.frameTimes(${HOLD_MS * 2})`);
  const sent: Promise<void>[] = [];
  for (const key of ['w', 's']) {
    for (const end = performance.now() + HOLD_MS; performance.now() < end; await sleep(KEY_REPEAT_MS))
      sent.push(page.keyboard.down(key));
    sent.push(page.keyboard.up(key));
  }
  await Promise.all(sent);
  return frameTimes;
}

export function measure(viewer: Viewer, folder: string, file: string): Promise<Measurement> {
  return withPage(viewer, folder, async (page) => {
    const stopWatching = watchMemory();
    await page.locator(viewer.fileInput).first().setInputFiles(file);
    const opened = page.evaluate<number>('probe.opened');
    const memoryMb = await opened.then(stopWatching, stopWatching);
    const openMs = await opened;
    return {
      openMs,
      memoryMb,
      zoomP95Ms: quantile(await zoomFrameTimes(page), 0.95)!,
      browser: page.context().browser()?.version() ?? '',
    };
  });
}
