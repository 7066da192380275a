import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, mkdirSync, readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { writeCompact } from '../../bench/traces/compact.ts';
import { CLI, run, scratchFolder } from '../support/cli.js';
import { X } from '../support/open.js';
import { PRIVATE_TRACE, SECRETS } from '../support/saved.js';

const scratch = scratchFolder();
afterAll(() => scratch.remove());
const at = (name) => join(scratch.path, name);
const steps = scratch.write('steps.json', [
  X('a', 0, 5),
  X('b', 10, 5, { args: { size: 64 } }),
  X('c', 10, 5, { tid: 'loader' }),
]);

test('the ending picks the format, in any case', async () => {
  const files = [];
  for (const name of ['out.json', 'out.JSON.gz', 'out.csv', 'out.parquet']) {
    expect(await run(['convert', steps, '-o', at(name)])).toEqual({
      status: 0,
      stdout: '',
      stderr: expect.stringMatching(
        /^Saved .*: 3 ranges, 0 instants, 0 flows, 0 counter samples on 2 tracks/,
      ),
    });
    files.push(readFileSync(at(name)));
  }
  const [json, packed, csv, parquet] = files;
  expect(gunzipSync(packed)).toEqual(json);
  expect(String(csv)).toMatch(/^\ufefftype,file,/);
  expect(parquet.toString('latin1')).toMatch(/^PAR1.*PAR1$/s);
  expect((await run(['stats', at('out.JSON.gz'), '--json'])).stdout).toBe(
    (await run(['stats', steps, '--json'])).stdout,
  );
});

test('an export can be trimmed', async () => {
  const rows = async (...flags) => {
    await run(['convert', steps, '-o', at('part.csv'), ...flags]);
    return readFileSync(at('part.csv'), 'utf8').trim().split('\n').slice(1);
  };
  expect(await rows('--from', '8us', '--tracks', 'Thread 1')).toEqual([
    'range,steps.json,Process 1,,Thread 1,Thread 1,,,cpu,,b,,,,10000,5000,0,,,,,"{""size"":64}"',
  ]);
  expect(await rows('--to', '8us')).toEqual([expect.stringContaining(',a,')]);
  expect((await rows('--no-args')).join()).not.toContain('size');
});

test('an export keeps private details and says so, unless told to scrub', async () => {
  const input = scratch.write('private.json', PRIVATE_TRACE);
  const convert = async (...flags) => {
    const { stderr } = await run(['convert', input, '-o', at('mine.json'), ...flags]);
    return [stderr, SECRETS.filter((secret) => readFileSync(at('mine.json'), 'utf8').includes(secret))];
  };
  expect(await convert()).toEqual([
    expect.stringContaining('private details are kept'),
    expect.arrayContaining(['alice']),
  ]);
  expect(await convert('--scrub')).toEqual([expect.stringContaining('Private details were left out'), []]);
  expect((await run(['convert', input, '-o', at('mine.json'), '--scrub', '--keep-private'])).status).toBe(2);
});

test('an input is never overwritten, under any name', async () => {
  linkSync(steps, at('alias.json'));
  for (const output of [steps, at('alias.json')])
    expect(await run(['convert', steps, '-o', output])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('one of the inputs'),
    });
});

test('an output that cannot be written is refused, and leaves nothing', async () => {
  mkdirSync(at('taken/out.csv'), { recursive: true });
  for (const output of [at('taken/out.csv'), at('taken/missing/out.json.gz')])
    expect(await run(['convert', steps, '-o', output])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^Cannot write [^\n]*\n$/),
    });
  expect(readdirSync(at('taken'))).toEqual(['out.csv']);
});

test('an interrupted export leaves the old file as it was, and no other', async () => {
  writeCompact(at('large.json'), 1_000_000);
  const output = scratch.write('interrupted/out.json.gz', 'old');
  const watcher = watch(at('interrupted'));
  const child = spawn(process.execPath, [CLI, 'convert', at('large.json'), '-o', output]);
  await once(watcher, 'change');
  watcher.close();
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([null, 'SIGINT']);
  expect([readdirSync(at('interrupted')), readFileSync(output, 'utf8')]).toEqual([['out.json.gz'], 'old']);
});
