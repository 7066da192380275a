import { readFileSync, statSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { median, sum } from 'd3';
import { tableLines } from '../src/reports/text-table.ts';
import { SITE } from './browser.ts';
import { filesFor } from './files.ts';
import { gunzipMs, type Measurement, measure } from './measure.ts';
import { PERFETTO_V47, RANGESCOPE, SPEEDSCOPE } from './viewers.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    release: { type: 'string' },
    perfetto: { type: 'string' },
    speedscope: { type: 'string' },
    runs: { type: 'string', default: '3' },
  },
});

const contenders = [{ name: 'Rangescope', viewer: RANGESCOPE, folder: SITE }];
if (options.release)
  contenders.push({ name: 'An earlier build', viewer: RANGESCOPE, folder: options.release });
if (options.perfetto) {
  const version = /"stable":"(v[\d.]+)/.exec(readFileSync(join(options.perfetto, 'index.html'), 'utf8'))?.[1];
  contenders.push({ name: `Perfetto ${version}`, viewer: PERFETTO_V47, folder: options.perfetto });
}
if (options.speedscope) {
  const [name] = readFileSync(join(options.speedscope, 'release.txt'), 'utf8').split('\n');
  contenders.push({ name, viewer: SPEEDSCOPE, folder: options.speedscope });
}

const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;
const rows = [['Size', 'Picture', 'Open', 'Relative', 'Memory', 'Zoom p95', 'File', 'Viewer']];
let browser = '';
for (const input of positionals.length > 0 ? positionals : ['kineto', 'compact']) {
  const files = await filesFor(input);
  const runs = contenders.map((): Measurement[] => []);
  const gunzipRuns: number[] = [];
  // Taking turns spreads any drift in the machine's speed over all.
  for (let run = 1; run <= Number(options.runs); run++) {
    for (const [i, { name, viewer, folder }] of contenders.entries()) {
      const measurement = await measure(viewer, folder, files);
      runs[i].push(measurement);
      ({ browser } = measurement);
      process.stderr.write(`${basename(input)}, ${name}, run ${run}: ${Math.round(measurement.openMs)} ms\n`);
    }
    if (input.endsWith('.gz')) gunzipRuns.push(await gunzipMs(SITE, files[0]));
  }
  const size = `${(sum(files, (file) => statSync(file).size) / 1e6).toFixed(0)} MB`;
  const middle = (i: number, key: Exclude<keyof Measurement, 'browser'>) =>
    median(runs[i], (run) => run[key])!;
  contenders.forEach(({ name }, i) => {
    rows.push([
      size,
      seconds(middle(i, 'pictureMs')),
      seconds(middle(i, 'openMs')),
      `${(middle(i, 'openMs') / middle(0, 'openMs')).toFixed(1)}x`,
      `${middle(i, 'memoryMb').toFixed(0)} MB`,
      `${middle(i, 'zoomP95Ms').toFixed(1)} ms`,
      basename(input),
      name,
    ]);
  });
  if (gunzipRuns.length > 0)
    rows.push([
      size,
      '',
      seconds(median(gunzipRuns)!),
      '',
      '',
      '',
      basename(input),
      'DecompressionStream alone',
    ]);
}
const machine = `${availableParallelism()} cores of ${cpus()[0].model.trim()}, Chromium ${browser}, no GPU`;
process.stdout.write(`\nMedians of ${options.runs}; ${machine}\n\n${tableLines(rows, 6).join('')}`);
