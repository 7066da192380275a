import { readFileSync, statSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { median } from 'd3';
import { tableLines } from '../src/reports/text-table.ts';
import { fileFor } from './files.ts';
import { type Measurement, measure } from './measure.ts';
import { PERFETTO_V47, RANGESCOPE } from './viewers.ts';

const SITE = 'dist/web';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { perfetto: { type: 'string' }, runs: { type: 'string', default: '3' } },
});

const contenders = [{ name: 'Rangescope', viewer: RANGESCOPE, folder: SITE }];
if (options.perfetto) {
  const version = /"stable":"(v[\d.]+)/.exec(readFileSync(join(options.perfetto, 'index.html'), 'utf8'))?.[1];
  contenders.push({ name: `Perfetto ${version}`, viewer: PERFETTO_V47, folder: options.perfetto });
}

const rows = [['Size', 'Open', 'Relative', 'Memory', 'Zoom p95', 'File', 'Viewer']];
let browser = '';
for (const file of (positionals.length > 0 ? positionals : ['kineto', 'compact']).map(fileFor)) {
  const runs = contenders.map((): Measurement[] => []);
  // Taking turns spreads any drift in the machine's speed over both.
  for (let run = 1; run <= Number(options.runs); run++) {
    for (const [i, { name, viewer, folder }] of contenders.entries()) {
      const measurement = await measure(viewer, folder, file);
      runs[i].push(measurement);
      ({ browser } = measurement);
      process.stderr.write(`${basename(file)}, ${name}, run ${run}: ${Math.round(measurement.openMs)} ms\n`);
    }
  }
  const middle = (i: number, key: 'openMs' | 'memoryMb' | 'zoomP95Ms') => median(runs[i], (run) => run[key])!;
  contenders.forEach(({ name }, i) => {
    rows.push([
      `${(statSync(file).size / 1e6).toFixed(0)} MB`,
      `${(middle(i, 'openMs') / 1000).toFixed(2)} s`,
      `${(middle(i, 'openMs') / middle(0, 'openMs')).toFixed(1)}x`,
      `${middle(i, 'memoryMb').toFixed(0)} MB`,
      `${middle(i, 'zoomP95Ms').toFixed(1)} ms`,
      basename(file),
      name,
    ]);
  });
}
const machine = `${availableParallelism()} cores of ${cpus()[0].model.trim()}, Chromium ${browser}, no GPU`;
process.stdout.write(`\nMedians of ${options.runs}; ${machine}\n\n${tableLines(rows, 5).join('')}`);
