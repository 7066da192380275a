import { once } from 'node:events';
import { Agent, get } from 'node:http';
import { Hono } from 'hono';
import { expect, test, vi } from 'vitest';
import { listen } from '../../src/server/listen.ts';

test('a connection that is busy when the server is told to stop is closed after its next answer', async () => {
  const waiting = [];
  const app = new Hono()
    .get('/slow', (c) => new Promise((resolve) => waiting.push(() => resolve(c.text('late')))))
    .get('/', (c) => c.text('soon'));
  const listener = await listen(app, '127.0.0.1', 0);
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const ask = async (path, options) =>
    (await once(get(listener.url + path, options), 'response'))[0].resume();

  const first = ask('slow', { agent });
  await vi.waitFor(() => expect(waiting).toHaveLength(1), { timeout: 30_000 });
  const other = ask('slow', { agent: false });
  await vi.waitFor(() => expect(waiting).toHaveLength(2), { timeout: 30_000 });
  const stopped = listener.stop(60_000);
  waiting[0]();
  await first;
  expect((await ask('', { agent })).headers.connection).toBe('close');
  waiting[1]();
  await Promise.all([other, stopped]);
});
