// Times the command line's questions, each with reading the capture: tsx bench/commands.ts INPUT...
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileFor } from './files.ts';
import { printMedians } from './medians.ts';

const scratch = mkdtempSync(join(tmpdir(), 'rangescope-commands-'));
process.once('exit', () => rmSync(scratch, { recursive: true }));

function timeOf(args: readonly string[]): number {
  const start = performance.now();
  execFileSync(process.execPath, ['dist/cli/main.js', ...args], { stdio: ['ignore', 'ignore', 'pipe'] });
  return performance.now() - start;
}

await printMedians('Milliseconds', async (input) => {
  const path = fileFor(input);
  const commands = [
    ...['summary', 'stats', 'flame', 'gpu', 'ranks'].map((name) => [name, path]),
    ['search', 'gemm', path],
    ['compare', path, path],
    ['convert', path, '-o', join(scratch, 'saved.rscope')],
  ];
  return Object.fromEntries(commands.map((args) => [args[0], [timeOf(args)]]));
});
