// Puts a new capture at the output path, and can put back what was there.
import { openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { messageOf, Refusal } from '../../../workers/refusal.ts';
import { type Destination, destinationOf, temporaryBeside } from '../destination.ts';

export interface Output {
  /** Absolute, since the program may change its folder. */
  path: string;
  file: number;
  keep(): void;
  undo(): void;
}

function replace({ path, mode }: Destination, head: string): Output {
  const previous = temporaryBeside(path);
  const isTaken = mode !== undefined;
  if (isTaken) renameSync(path, previous);
  const undo = () => (isTaken ? renameSync(previous, path) : rmSync(path, { force: true }));
  try {
    const file = openSync(path, 'w+', mode);
    writeFileSync(file, head);
    return { path, file, keep: () => rmSync(previous, { force: true }), undo };
  } catch (error) {
    undo();
    throw error;
  }
}

export function openOutput(name: string, head: string): Output {
  try {
    return replace(destinationOf(name), head);
  } catch (error) {
    throw new Refusal(`Cannot record to ${name} (${messageOf(error)}). Give -o a file that you can write.`);
  }
}
