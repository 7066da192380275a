import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { writeCompact, writeCompactStream } from './traces/compact.ts';
import { writeKineto } from './traces/kineto.ts';

const SHAPES = new Map([
  ['kineto', (path: string) => writeKineto(path, 1_540_000)],
  ['compact', (path: string) => writeCompact(path, 7_250_000)],
  ['stream', (path: string) => writeCompactStream(path, 7_250_000)],
]);

/** A shape's file is made once and kept in the temporary folder. Anything else is a path. */
export function fileFor(name: string): string {
  const write = SHAPES.get(name);
  if (!write) return resolve(name);
  const folder = join(tmpdir(), 'rangescope-bench');
  const path = join(folder, name);
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    write(`${path}.part`);
    renameSync(`${path}.part`, path);
  }
  return path;
}
