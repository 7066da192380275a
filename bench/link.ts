// Times a share link to ten million ranges over a 100 Mbit/s link, from navigation to the first full picture.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { median } from 'd3';
import { CHROMIUM_FLAGS, chromiumPath } from '../scripts/chromium.ts';
import { tableLines } from '../src/reports/text-table.ts';
import { VIEWPORT } from './browser.ts';
import { addressOf, CLI } from './cli.ts';
import { untilIdle } from './processes.ts';
import { scratchFolder } from './scratch.ts';
import { writeCompact } from './traces/compact.ts';

const BYTES_PER_MS = 100e6 / 8 / 1000;
const ROUND_TRIP_MS = 20;
/** How far ahead of its rate the link may run, since timers are coarser than packets. */
const BURST_MS = 4;
const RUNS = 3;
const VIEWS = {
  'Whole capture': '',
  '100 ms': 'v=1&t=6000000000_6100000000',
  '1 ms': 'v=1&t=6000000000_6001000000',
};

const WATCH_PAGE = `window.times = new Promise((resolve) => {
  const times = {};
  new MutationObserver(() => {
    const { dataset } = document.documentElement;
    if ('preview' in dataset || dataset.state === 'ready') times.pictureMs ??= performance.now();
    if (dataset.state === 'ready') resolve({ ...times, readyMs: performance.now() });
  }).observe(document, { subtree: true, attributeFilter: ['data-state', 'data-preview'] });
})`;

/** A TCP proxy whose connections share one rate downstream. */
async function slowLinkTo(port: number) {
  let freeAtMs = 0;
  async function carry(from: Socket, to: Socket): Promise<void> {
    for await (const chunk of from as AsyncIterable<Buffer>) {
      freeAtMs = Math.max(freeAtMs, performance.now()) + chunk.length / BYTES_PER_MS;
      if (freeAtMs - performance.now() > BURST_MS) await sleep(freeAtMs - performance.now() - BURST_MS);
      to.write(chunk);
    }
    to.end();
  }
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: '127.0.0.1', noDelay: true });
    client.on('data', (request) => setTimeout(() => server.write(request), ROUND_TRIP_MS));
    client.on('error', () => {}).on('close', () => server.destroy());
    carry(server, client).catch(() => client.destroy());
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  return proxy;
}

async function openLink(link: string): Promise<{ pictureMs: number; readyMs: number }> {
  const browser = await chromium.launch({
    executablePath: chromiumPath(),
    args: [...CHROMIUM_FLAGS, '--disable-gpu'],
  });
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.addInitScript(WATCH_PAGE);
  await untilIdle();
  await page.goto(link);
  return page.evaluate<{ pictureMs: number; readyMs: number }>('times').finally(() => browser.close());
}

const folder = scratchFolder();
const server = spawn(process.execPath, [CLI, 'serve', '--port', '0', '--storage', join(folder, 'shares')]);
try {
  const site = await addressOf(server);
  writeCompact(join(folder, 'run.json'), 20_000_100);
  const link = new URL(
    execFileSync(process.execPath, [CLI, 'share', join(folder, 'run.json'), '--server', site], {
      encoding: 'utf8',
    }),
  );
  const proxy = await slowLinkTo(Number(link.port));
  link.port = String((proxy.address() as AddressInfo).port);
  const rows = [['First picture', 'All loaded', 'View']];
  for (const [name, view] of Object.entries(VIEWS)) {
    const runs = [];
    for (let run = 0; run < RUNS; run++) runs.push(await openLink(`${link.href}#${view}`));
    const seconds = [median(runs, (run) => run.pictureMs)!, median(runs, (run) => run.readyMs)!].map(
      (ms) => `${(ms / 1000).toFixed(2)} s`,
    );
    rows.push([...seconds, name]);
  }
  proxy.close();
  process.stdout.write(`\nMedians of ${RUNS}\n\n${tableLines(rows, 2).join('')}`);
} finally {
  server.kill();
}
