import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, linkSync, mkdirSync, openSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { CLI, run } from '../support/cli.js';
import {
  compile,
  ENV,
  lacks,
  lacksCompiler,
  lacksNvtx,
  newPath,
  record,
  recordWell,
  scratch,
  succeeds,
} from './support.js';

async function refusalOf(output, command, env) {
  const { status, stdout, stderr } = await run(['record', '-o', output, '--', command], {
    env: { ...ENV, ...env },
  });
  expect([status, stdout]).toEqual([1, '']);
  return stderr;
}

test.each([
  [['--', 'true']],
  [['-o', 'run.jsonl']],
  [['-o', 'run.jsonl', '--stop', '--', 'true']],
  [['-o', 'run.jsonl', '--stop', '--resume']],
  [['-o', 'run.jsonl', '--stop', '--mode', 'sideways']],
  [['-o', 'run.jsonl', '--mode', 'trace', '--', 'true']],
])('record %j is a wrong call', async (args) => {
  expect((await run(['record', ...args], { cwd: scratch.path })).status).toBe(2);
});

test('other systems are told that recording needs Linux', async () => {
  const asMac = scratch.write('mac.cjs', "Object.defineProperty(process, 'platform', { value: 'darwin' });");
  expect(await refusalOf(newPath(), 'true', { NODE_OPTIONS: `--require "${asMac}"` })).toContain(
    'only on Linux',
  );
});

describe.skipIf(lacksCompiler())('the record command', () => {
  test('passes on the program’s arguments, output and status, and says why there are no events', async () => {
    const { status, stdout, stderr, records } = await record([
      'sh',
      '-c',
      'echo "$@"; exit 7',
      'sh',
      '-o',
      '--stop',
    ]);
    expect([status, stdout]).toEqual([7, '-o --stop\n']);
    expect(stderr).toMatch(/Recorded no events[^]*emit_nvtx/);
    expect(records).toEqual([
      { ev: 'rangescope', version: 1, epoch: expect.any(Number), finishes: true },
      { ev: 'finish' },
    ]);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])(
    'passes %s on, finishes the capture and dies of it',
    async (signal) => {
      const args = [CLI, 'record', '-o', newPath(), 'sh', '-c', 'echo; exec sleep 60'];
      const child = spawn(process.execPath, args, { env: ENV, detached: true });
      await once(child.stdout, 'data');
      child.kill(signal);
      const [ending, stderr] = await Promise.all([once(child, 'exit'), text(child.stderr)]);
      expect([ending, stderr]).toEqual([[null, signal], expect.stringContaining('Recorded')]);
    },
  );

  test.skipIf(lacks('the `script` command', succeeds('script', '--version')))(
    'Ctrl+C in a terminal reaches the program once',
    async () => {
      const program = scratch.write(
        'patient.cjs',
        `let count = 0;
         process.on('SIGINT', () => count++ || setTimeout(() => process.exit(40 + count), 300));
         process.stdin.resume();
         console.log('ready');`,
      );
      const command = `exec "${process.execPath}" "${CLI}" record -o "${newPath()}" "${process.execPath}" "${program}"`;
      const terminal = spawn('script', ['-qec', command, '/dev/null'], { env: ENV });
      await once(terminal.stdout, 'data');
      terminal.stdin.write('\x03');
      expect(await once(terminal, 'exit')).toEqual([41, null]);
    },
  );

  test('never overwrites the program or what it is given to read', async () => {
    const script = scratch.write('own/train.sh', '#!/bin/sh\n');
    chmodSync(script, 0o755);
    const [symbolic, hard] = [newPath(), newPath()];
    symlinkSync(script, symbolic);
    linkSync(script, hard);
    const env = { ...ENV, PATH: `${dirname(script)}:${ENV.PATH}` };
    const refusals = await Promise.all([
      ...[
        [script, script],
        [script, 'train.sh'],
        [symbolic, 'sh', script],
        [hard, 'true', `--config=${script}`],
      ].map(([output, ...command]) => run(['record', '-o', output, '--', ...command], { env })),
      run(['record', '-o', script, '--', 'cat'], { env, stdio: [openSync(script), 'pipe', 'pipe'] }),
    ]);
    for (const refusal of refusals)
      expect(refusal).toMatchObject({ status: 1, stderr: expect.stringContaining('one of its inputs') });
    expect(readFileSync(script, 'utf8')).toBe('#!/bin/sh\n');
  });

  test.each([
    ['', ''],
    ['other.so;', 'other.so;'],
  ])('adds itself to an ACC_PROFLIB of "%s"', async (ACC_PROFLIB, others) => {
    const { stdout } = await recordWell(['printenv', 'ACC_PROFLIB'], { env: { ACC_PROFLIB } });
    expect(stdout.slice(0, others.length + 1)).toBe(`${others}/`);
  });

  test('refuses an output that it cannot write', async () => {
    expect(await refusalOf(scratch.path, 'true')).toContain('not a regular file');
    expect(await refusalOf(join(newPath(), 'run.jsonl'), 'true')).toContain('Cannot record to');
  });

  test('says when there is no compiler, or it fails', async () => {
    const output = newPath();
    expect(await refusalOf(output, 'true', { CC: 'no-such-cc' })).toContain('needs a C compiler');
    expect(await refusalOf(output, 'true', { CC: 'false' })).toContain('could not build the recorder');
    expect(existsSync(output)).toBe(false);
  });

  test('builds once, with no warning, and then needs no compiler', async () => {
    const env = { CC: 'cc -Wall -Wextra -Wshadow -Werror' };
    await recordWell(['true'], { env });
    await recordWell([process.execPath, '--version'], { env: { ...env, PATH: scratch.path } });
  });

  test.each(['rangescope', '.'])('refuses a cache where others can write to %s', async (open) => {
    const cache = newPath();
    mkdirSync(join(cache, 'rangescope'), { recursive: true, mode: 0o700 });
    chmodSync(join(cache, open), 0o777);
    expect(await refusalOf(newPath(), 'true', { XDG_CACHE_HOME: cache })).toContain('other users can write');
  });
});

test.skipIf(lacksNvtx())('a capture has the wall clock, and no arguments, paths or environment', async () => {
  const script = 'date +%s%N; "$0" marks secret-argument; date +%s%N';
  const capture = await recordWell(['sh', '-c', script, compile('calls')], {
    env: { TOKEN: 'secret-variable' },
  });
  const [before, after] = capture.stdout.split('\n').map(Number);
  const marked = capture.records[0].epoch + capture.of('mark')[0].t;
  expect(marked).toBeGreaterThan(before);
  expect(marked).toBeLessThan(after);
  expect(capture.content).not.toMatch(/secret|\/| \n/);
});
