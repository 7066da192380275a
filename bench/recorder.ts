// What an NVTX call costs a recorded program, with the file's growth included. Run `npm run build` first.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { median } from 'd3';
import { tableLines } from '../src/reports/text-table.ts';
import { CLI } from './cli.ts';
import { scratchFolder } from './scratch.ts';

const CALLS = 1_000_000;
const RUNS = 5;
const NVTX_INCLUDE = process.env.NVTX_INCLUDE ?? '/usr/local/cuda/include';
const CASES = [
  { name: 'push-pop', threads: 1 },
  { name: 'push-pop', threads: 2 },
  { name: 'attributes', threads: 1 },
  { name: 'start-end', threads: 1 },
  { name: 'mark', threads: 1 },
  { name: 'counter', threads: 1 },
  { name: 'register', threads: 1 },
  { name: 'push-pop', threads: 1, paused: true },
];

const folder = scratchFolder();
const client = join(folder, 'client');
execFileSync('cc', ['-O2', '-pthread', `-I${NVTX_INCLUDE}`, 'bench/recorder.c', '-o', client, '-ldl']);

const rows = CASES.map(({ name, threads, paused }) => {
  const record = [CLI, 'record', '-o', join(folder, 'run.jsonl'), ...(paused ? ['--paused'] : [])];
  const command = [...record, '--', client, name, String(threads), String(CALLS)];
  const times = Array.from({ length: RUNS }, () =>
    Number(execFileSync(process.execPath, command, { stdio: 'pipe' })),
  );
  const figures = [median(times)!, Math.min(...times), Math.max(...times)].map((ns) => ns.toFixed(0));
  return [...figures, String(threads), paused ? `${name}, paused` : name];
});

console.log(`ns a call on ${cpus()[0].model}: ${RUNS} runs of ${CALLS} calls a thread`);
process.stdout.write(tableLines([['Median', 'Least', 'Most', 'Threads', 'Case'], ...rows], 4).join(''));
