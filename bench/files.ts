import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { writeCompact, writeCompactStream } from './traces/compact.ts';
import { writeKineto } from './traces/kineto.ts';
import { writeRanks } from './traces/ranks.ts';
import { writeRepeated } from './traces/repeated.ts';
import { WIDE_SHAPES, type WriteShape } from './traces/shapes.ts';

const SHAPES: Partial<Record<string, WriteShape>> = {
  kineto: (path, scale) => writeKineto(path, 1_540_000 * scale),
  compact: (path, scale) => writeCompact(path, 7_250_000 * scale),
  stream: (path, scale) => writeCompactStream(path, 7_250_000 * scale),
  ranks: writeRanks,
  ...WIDE_SHAPES,
};

/**
 * An input is a shape's name or a path. `NAME@10` is the shape at ten times its size, and `PATH@10` is that
 * Trace Event JSON file ten times over. What has to be made is made once and kept in the temporary folder.
 */
export function fileFor(input: string): string {
  const [, name, scale] = /^(.*?)(?:@([\d.]+))?$/s.exec(input)!;
  const write = SHAPES[name] ?? (scale && ((path, copies) => writeRepeated(path, name, copies)));
  if (!write) return resolve(input);
  const folder = join(tmpdir(), 'rangescope-bench');
  const path = join(folder, basename(input));
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    write(`${path}.part`, Number(scale ?? 1));
    renameSync(`${path}.part`, path);
  }
  return path;
}

/** What opens together: inputs joined by `+`, and all that a folder holds. */
export function filesFor(inputs: string): string[] {
  return inputs
    .split('+')
    .map(fileFor)
    .flatMap((path) =>
      statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : path,
    );
}
