import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { run, scratchFolder, startServer } from '../support/cli.js';
import { X } from '../support/open.js';
import { everythingIn, PRIVATE_TRACE, SECRETS } from '../support/saved.js';

const scratch = scratchFolder();
const env = { RANGESCOPE_TOKEN: 'a-token-for-the-tests' };
const server = await startServer([], env);
afterAll(() => {
  server.stop();
  scratch.remove();
});
const trace = scratch.write('run.json', PRIVATE_TRACE);
const namesIn = async (input) =>
  JSON.parse((await run(['stats', input, '--json'])).stdout).names.map(({ name }) => name);

test('share prints only the link, sends nothing private, and unshare deletes it', async () => {
  const { stdout, stderr, status } = await run(['share', trace, '--server', server.url.replace(/\/$/, '')], {
    env,
  });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/\?share=\w+\n$/)]);
  expect(stderr).toMatch(/5 ranges.*Private details were left out.*expires on.*works only on this machine/s);
  const link = stdout.trim();
  const sent = new Uint8Array(await (await fetch(link.replace('?share=', 'api/shares/'))).arrayBuffer());
  expect(SECRETS.filter((secret) => everythingIn(sent).includes(secret))).toEqual([]);
  expect(await namesIn(link)).toContain('~/src/model.py(12): forward');

  expect((await run(['unshare', link, 'wrong'])).status).toBe(1);
  expect((await run(['unshare', link, /unshare '.*' (\w+)/.exec(stderr)[1]])).stderr).toBe('Deleted.\n');
  expect(await run(['stats', link])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('expired or was deleted'),
  });
});

test('a dry run says what would be sent', async () => {
  expect(await run(['share', trace, '--server', server.url, '--dry-run'], { env })).toEqual({
    status: 0,
    stdout: '',
    stderr: expect.stringMatching(/^Would send "run\.json"/),
  });
});

test.each([
  [{}, '', /Set RANGESCOPE_TOKEN/],
  [{ RANGESCOPE_TOKEN: 'wrong' }, '', /token/],
  [env, 'elsewhere/', /no Rangescope server/],
])('share is refused with the cause (%#)', async (variables, path, cause) => {
  expect(await run(['share', trace, '--server', server.url + path], { env: variables })).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(cause),
  });
});

test('convert saves a capture whole, or trimmed', async () => {
  const input = scratch.write('steps.json', [X('a', 0, 5), X('b', 10, 5), X('c', 10, 5, { tid: 'loader' })]);
  const output = join(scratch.path, 'steps.rscope');
  const convert = async (...flags) => (
    await run(['convert', input, '-o', output, ...flags]),
    namesIn(output)
  );
  expect(await convert()).toEqual(['a', 'b', 'c']);
  expect(await convert('--from', '8us')).toEqual(['b', 'c']);
  expect(await convert('--tracks', 'LOADER')).toEqual(['c']);
  expect(await run(['convert', output, '-o', output])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('one of the inputs'),
  });
});

test('an HTML file is cleaned as a share is', async () => {
  const output = join(scratch.path, 'run.html');
  await run(['convert', trace, '-o', output]);
  const page = readFileSync(output, 'utf8');
  const carried = Buffer.from(/class="capture">([\w+/=]+)</.exec(page)[1], 'base64');
  expect(everythingIn(carried)).toContain('model.py');
  const everything = page.replaceAll('aliceblue', 'a CSS colour') + everythingIn(carried);
  expect(SECRETS.filter((secret) => everything.includes(secret))).toEqual([]);
});

test('a conversion that fails leaves no file', async () => {
  const output = join(scratch.path, 'none.rscope');
  expect((await run(['convert', trace, '-o', output, '--from', '9s'])).status).toBe(1);
  expect((await run(['convert', trace, '-o', 'run.txt'])).status).toBe(2);
  expect([existsSync(output), readdirSync(scratch.path).filter((name) => name.startsWith('.'))]).toEqual([
    false,
    [],
  ]);
});
