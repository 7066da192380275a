import { execFileSync } from 'node:child_process';
import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { CLI } from './cli.ts';
import { writeAtp } from './traces/atp.ts';
import { writeCompact, writeCompactStream } from './traces/compact.ts';
import { writeNsightExport, writeNvprof } from './traces/databases.ts';
import { writeKineto } from './traces/kineto.ts';
import { writeNsightReport } from './traces/nsight-report.ts';
import { writeNvperfLog, writeSampler } from './traces/nvperf.ts';
import { writePerfetto, writeRocprof } from './traces/perfetto.ts';
import { writeRanks } from './traces/ranks.ts';
import { writeRepeated } from './traces/repeated.ts';
import { WIDE_SHAPES } from './traces/shapes.ts';
import { writeTracy } from './traces/tracy.ts';

type Write = (path: string, scale: number) => unknown;

const events =
  (count: number, write: Write): Write =>
  (path, scale) =>
    write(path, count * scale);

const SHAPES: Partial<Record<string, Write>> = {
  kineto: events(1_540_000, writeKineto),
  compact: events(7_250_000, writeCompact),
  stream: events(7_250_000, writeCompactStream),
  report: events(5_000_000, writeNsightReport),
  export: events(5_000_000, writeNsightExport),
  nvprof: events(5_000_000, writeNvprof),
  tracy: events(10_000_000, writeTracy),
  perfetto: events(10_000_000, writePerfetto),
  rocprof: events(2_000_000, writeRocprof),
  atp: events(1_000_000, writeAtp),
  sampler: events(10_000_000, writeSampler),
  log: events(1_000_000, writeNvperfLog),
  ranks: writeRanks,
  ...WIDE_SHAPES,
};

const WRAPPERS: Record<string, (from: string, to: string) => unknown> = {
  gz: (from, to) => pipeline(createReadStream(from), createGzip(), createWriteStream(to)),
  rscope: (from, to) => execFileSync(process.execPath, [CLI, 'convert', from, '-o', to], { stdio: 'ignore' }),
};

function writerOf(input: string): ((path: string) => unknown) | undefined {
  const [, inner, ending] = /^(.*)\.(gz|rscope)$/s.exec(input) ?? [];
  if (inner) return async (path) => WRAPPERS[ending](await fileFor(inner), path);
  const [, name, scale] = /^(.*?)(?:@([\d.]+))?$/s.exec(input)!;
  const write = SHAPES[name] ?? (scale && ((path, copies) => writeRepeated(path, name, copies)));
  return write ? (path) => write(path, Number(scale ?? 1)) : undefined;
}

/**
 * An input is a path or a shape's name. `NAME@10` is the shape at ten times its size, and `PATH@10` is that
 * Trace Event JSON file ten times over; either may end in `.gz` or `.rscope`. What has to be made is made
 * once and kept in the temporary folder.
 */
export async function fileFor(input: string): Promise<string> {
  const write = !existsSync(input) && writerOf(input);
  if (!write) return resolve(input);
  const folder = join(tmpdir(), 'rangescope-bench');
  const [path, unfinished] = ['', 'unfinished-'].map((prefix) => join(folder, prefix + basename(input)));
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    await write(unfinished);
    renameSync(unfinished, path);
  }
  return path;
}

/** What opens together: inputs joined by `+`, and all that a folder holds. */
export async function filesFor(inputs: string): Promise<string[]> {
  const paths: string[] = [];
  for (const input of inputs.split('+')) paths.push(await fileFor(input));
  return paths.flatMap((path) =>
    statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : path,
  );
}
