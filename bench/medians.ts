import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { median } from 'd3';
import { tableLines } from '../src/reports/text-table.ts';
import { filesFor } from './files.ts';

/** By the name of a row. A row that starts with NaN does not apply to the input. */
export type Figures = Record<string, readonly number[]>;

function cellOf(runs: readonly Figures[], row: string): string {
  const medians = (runs[0][row] ?? []).map((_, i) => median(runs, (figures) => figures[row][i]));
  return medians[0] === undefined ? '–' : medians.map((figure) => figure!.toFixed(0)).join(' / ');
}

/** Measures each input on the command line `--runs` times, and prints a column for it. */
export async function printMedians(title: string, measure: (files: string[]) => Promise<Figures>) {
  const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: { runs: { type: 'string', default: '3' } },
  });
  const inputs = positionals.length > 0 ? positionals : ['kineto', 'compact'];
  const columns: Figures[][] = [];
  for (const input of inputs) {
    const files = await filesFor(input);
    const runs: Figures[] = [];
    while (runs.length < Number(options.runs)) runs.push(await measure(files));
    columns.push(runs);
  }
  const names = new Set(columns.flatMap(([figures]) => Object.keys(figures)));
  const rows = [...names].map((name) => [...columns.map((runs) => cellOf(runs, name)), name]);
  const headings = [
    ...inputs.map((input) => basename(input).slice(0, 20)),
    `${title}, medians of ${options.runs}`,
  ];
  process.stdout.write(tableLines([headings, ...rows], inputs.length).join(''));
}
