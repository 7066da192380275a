// What becomes of the file that -o names, if there is one.
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { run } from '../support/cli.js';
import { compile, ENV, lacksNvtx, newPath, scratch } from './support.js';

const EARLIER = 'an earlier capture';
const NEW = expect.stringContaining('"name":"new"');
const MARK = 'echo mark new | "$0"';

const taken = (content = EARLIER) => scratch.write(`${basename(newPath())}/run.jsonl`, content);

function filesBeside(output) {
  const read = (name) => [name, readFileSync(join(dirname(output), name), 'utf8')];
  return Object.fromEntries(readdirSync(dirname(output)).map(read));
}

describe.skipIf(lacksNvtx())('an earlier capture', () => {
  let client;
  beforeAll(() => {
    client = compile('puppet');
  });
  const record = (output, ...command) => run(['record', '-o', output, '--', ...command], { env: ENV });
  const recordScript = (output, script) => record(output, 'sh', '-c', script, client);

  test('stays, and no new file is made, if the program cannot start', async () => {
    const output = taken();
    expect((await record(output, 'no-such-program')).stderr).toContain('There is no such program');
    expect((await record(`${output}.new`, output)).stderr).toContain('EACCES');
    expect(filesBeside(output)).toEqual({ 'run.jsonl': EARLIER });
  });

  test.each([
    ['fails', 'exit 2', 2],
    ['ends well', 'true', 0],
  ])('stays if the program %s with no events', async (_, script, status) => {
    const output = taken();
    expect(await recordScript(output, script)).toMatchObject({
      status,
      stderr: expect.stringContaining('run.jsonl is unchanged'),
    });
    expect(filesBeside(output)).toEqual({ 'run.jsonl': EARLIER });
  });

  test.each([
    ['the program fails', `${MARK}; exit 1`],
    ['the program is killed', `${MARK}; kill -9 $$`],
    ['the recording fails', `${MARK}; ulimit -f 1; ${MARK}`],
  ])('is kept beside the new one if %s after some events', async (_, script) => {
    const output = taken();
    expect((await recordScript(output, script)).stderr).toMatch(/is kept as \S+\/run\.earlier\.jsonl\.\n/);
    expect(filesBeside(output)).toEqual({ 'run.jsonl': NEW, 'run.earlier.jsonl': EARLIER });
  });

  test('outlasts a killed Rangescope, and any number of failed runs', async () => {
    const output = taken();
    await recordScript(output, `${MARK}; kill -9 $PPID`);
    await recordScript(output, `${MARK}; exit 1`);
    expect(filesBeside(output)).toEqual({
      'run.jsonl': NEW,
      'run.earlier.jsonl': EARLIER,
      'run.earlier-2.jsonl': NEW,
    });
  });

  test('is replaced by a good run, through its link and with its permissions', async () => {
    const [target, output] = [taken(), newPath()];
    chmodSync(target, 0o600);
    symlinkSync(target, output);
    await recordScript(output, MARK);
    expect([lstatSync(output).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o600]);
    expect(filesBeside(target)).toEqual({ 'run.jsonl': NEW });
  });

  test('is not what an empty file is', async () => {
    const output = taken('');
    await recordScript(output, 'exit 1');
    expect(filesBeside(output)).toEqual({ 'run.jsonl': expect.stringContaining('"ev":"rangescope"') });
  });
});
