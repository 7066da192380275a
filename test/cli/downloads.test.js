// A download that fails is refused with its real cause.
import { expect, onTestFinished, test, vi } from 'vitest';
import { Download } from '../../workers/bytes/download.ts';
import { run, startServer } from '../support/cli.js';
import { CAUSES, faultyHost } from '../support/faulty-host.js';

async function newHost() {
  const host = await faultyHost();
  onTestFinished(() => host.stop());
  return host;
}

const refusedWith = (cause) => ({ status: 1, stderr: expect.stringContaining(cause) });

test.each(CAUSES)('%s: %s', async (path, cause) => {
  expect(await run(['stats', `${(await newHost()).url}/${path}`])).toMatchObject(refusedWith(cause));
});

test('a host that is down', async () => {
  const host = await newHost();
  host.stop();
  expect(await run(['stats', host.url])).toMatchObject(refusedWith('cannot be reached (ECONNREFUSED)'));
});

test('a download that stalls is given up, but not while the server sends other parts', async () => {
  const download = new Download(`${(await newHost()).url}/stalled`);
  const response = await download.response();
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const failed = vi.fn();
  const reading = download.arrived(response.arrayBuffer()).catch(({ message }) => failed(message));
  await vi.advanceTimersByTimeAsync(50_000);
  download.noteSignOfLife();
  await vi.advanceTimersByTimeAsync(50_000);
  expect(failed).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(10_000);
  await reading;
  expect(failed).toHaveBeenCalledWith(expect.stringContaining('nothing came for 60 seconds'));
});

test('a share opens and is deleted with punctuation after its link, and a cut link is not called expired', async () => {
  const server = await startServer();
  onTestFinished(() => server.stopAndWait());
  const shared = await run(['share', 'test/fixtures/cases/ties.json', '--server', server.url]);
  const link = shared.stdout.trim();
  for (const ending of ['.', '),', '>']) expect((await run(['stats', link + ending])).status).toBe(0);
  expect(await run(['stats', link.slice(0, -1)])).toMatchObject(refusedWith('The link is incomplete'));
  await run(['unshare', `${link}.`, /unshare \S+ (\w+)/.exec(shared.stderr)[1]]);
  expect(await run(['stats', link])).toMatchObject(refusedWith('expired or was deleted'));
});
