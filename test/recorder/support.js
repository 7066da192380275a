import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { afterAll } from 'vitest';
import { CLI, run, scratchFolder } from '../support/cli.js';

const NVTX_INCLUDE = process.env.NVTX_INCLUDE ?? '/usr/local/cuda/include';
export const CLIENTS = resolve('test/recorder/clients');

export const scratch = scratchFolder();
afterAll(scratch.remove);
export const ENV = { ...process.env, XDG_CACHE_HOME: join(scratch.path, 'cache') };

let files = 0;
export const newPath = (ending = '') => join(scratch.path, `${++files}${ending}`);
export const succeeds = (program, ...args) => spawnSync(program, args).status === 0;

/** Whether to skip for want of something. With RECORDER_TESTS=all, wanting it is an error. */
export function lacks(what, isThere) {
  if (isThere) return false;
  if (process.env.RECORDER_TESTS === 'all') throw new Error(`The recorder's tests need ${what}.`);
  console.warn(`Skipping the recorder's tests that need ${what}.`);
  return true;
}

export const lacksCompiler = () =>
  lacks('Linux and a C compiler', process.platform === 'linux' && succeeds('cc', '--version'));

export const lacksNvtx = () =>
  lacksCompiler() ||
  lacks(
    "NVTX's headers, with counters (set NVTX_INCLUDE to the folder that holds nvtx3)",
    existsSync(join(NVTX_INCLUDE, 'nvtx3/nvToolsExtCounters.h')),
  );

/** Whether a program built with that flag runs here. */
export function compilerTakes(flag) {
  const program = newPath();
  const source = scratch.write('empty.c', 'int main(void) { return 0; }');
  return succeeds('cc', flag, source, '-o', program) && succeeds('setarch', '-R', program);
}

export const lacksOpenAcc = () =>
  lacksCompiler() ||
  lacks(
    "GCC's OpenACC",
    compilerTakes('-fopenacc') && succeeds('cc', '-E', '-include', 'acc_prof.h', '-xc', '/dev/null'),
  );

/** A folder that `flags` names with -I comes before NVIDIA's headers. */
export function compile(client, ...flags) {
  const program = newPath(`-${client}`);
  const source = join(CLIENTS, `${client}.c`);
  const common = ['-D_GNU_SOURCE', '-pthread', '-Wall', '-Werror', '-isystem', NVTX_INCLUDE];
  execFileSync('cc', [...common, ...flags, source, '-o', program, '-ldl']);
  return program;
}

/** Every line must be JSON in valid UTF-8. */
export function readCapture(path) {
  const content = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  const lines = content.split('\n').filter((line) => line.trim());
  const records = lines.map((line) => JSON.parse(line));
  const of = (...kinds) => records.filter(({ ev }) => kinds.includes(ev));
  return { path, content, lines, records, of };
}

export async function record(command, { options = [], env, output = newPath('.jsonl') } = {}) {
  const result = await run(['record', '-o', output, ...options, '--', ...command], {
    env: { ...ENV, ...env },
  });
  return { ...result, ...readCapture(output) };
}

/** As `record`, for a client that checks what it can itself and must end well. */
export async function recordWell(command, settings) {
  const capture = await record(command, settings);
  if (capture.status !== 0) throw new Error(`The program ended with ${capture.status}: ${capture.stderr}`);
  return capture;
}

/** Records `clients/puppet.c`, which makes each call that it is told to and answers with the result. */
export function startPuppet(puppet, ...options) {
  const output = newPath('.jsonl');
  const child = spawn(process.execPath, [CLI, 'record', '-o', output, ...options, '--', puppet], {
    env: ENV,
  });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]);
  return {
    output,
    child,
    async tell(...orders) {
      const results = [];
      for (const order of orders) {
        child.stdin.write(`${order}\n`);
        results.push(Number((await answers.next()).value));
      }
      return results;
    },
    async end() {
      child.stdin.end();
      const [[status, signal], stderr] = await ended;
      return { status, signal, stderr };
    },
  };
}

/** Each event in order of time, as `push name`, with registered strings looked up in its own process. */
export function story({ records, of }, keep = () => true) {
  const strings = new Map(of('string').map(({ pid, id, text }) => [`${pid} ${id}`, text]));
  const nameOf = ({ pid, name }) => (typeof name === 'number' ? strings.get(`${pid} ${name}`) : name);
  return records
    .filter((each) => 't' in each && keep(each))
    .toSorted((a, b) => a.t - b.t)
    .map((each) => [each.ev, nameOf(each) ?? each.mode].filter(Boolean).join(' '));
}
