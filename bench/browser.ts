import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { chromium, type Page } from '@playwright/test';
import { Hono } from 'hono';
import { CHROMIUM_FLAGS, chromiumPath } from '../scripts/chromium.ts';
import { untilIdle } from './processes.ts';
import { probeScript, type Viewer } from './viewers.ts';

export const SITE = 'dist/web';
export const VIEWPORT = { width: 1600, height: 1000 };

/** Uses a viewer's empty page in a fresh browser with no GPU, serving it from `folder` on loopback. */
export async function withPage<Result>(
  viewer: Viewer,
  folder: string,
  drive: (page: Page) => Promise<Result>,
): Promise<Result> {
  // Perfetto opens this stream when it is served from loopback; 204 tells it not to try again.
  const app = new Hono()
    .get('/live_reload', (c) => c.body(null, 204))
    .get('*', serveStatic({ root: folder }));
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  // A profile on disk, as users have: a private window would keep Perfetto's copy of the trace in memory.
  const profile = mkdtempSync(join(tmpdir(), 'rangescope-profile-'));
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: chromiumPath(),
    viewport: VIEWPORT,
    // A first visit, with no copying of the site for offline use beside what is timed.
    serviceWorkers: 'block',
    args: [...CHROMIUM_FLAGS, '--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  try {
    await context.addInitScript(probeScript(viewer));
    const [page] = context.pages();
    await page.goto(origin);
    await page.locator(viewer.fileInput).first().waitFor({ state: 'attached' });
    await untilIdle();
    return await drive(page);
  } finally {
    await context.close();
    server.close();
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
