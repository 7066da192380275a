// Where `-o` leads.
import { randomUUID } from 'node:crypto';
import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export interface Destination {
  /** Absolute, and past any link. */
  readonly path: string;
  /** The permissions of the file that is there, if any, which the new one keeps. */
  readonly mode?: number;
}

/** Throws the cause if no file can be put there. */
export function destinationOf(name: string): Destination {
  const existing = statSync(name, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) throw new Error('it is not a regular file');
  const path = existing ? realpathSync(name) : resolve(name);
  if (existing) accessSync(path, constants.W_OK);
  accessSync(dirname(path), constants.W_OK);
  return { path, mode: existing?.mode };
}

/** In the same folder, so that a rename moves no data. */
export const temporaryBeside = (path: string): string => join(dirname(path), `.rangescope-${randomUUID()}`);

function identityOf(path: string): string | undefined {
  try {
    const file = statSync(path, { bigint: true });
    return file.isFile() ? `${file.dev} ${file.ino}` : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the file is there, and is one of the others under any name. */
export function isAmong(path: string, others: readonly string[]): boolean {
  const identity = identityOf(path);
  return identity !== undefined && others.some((other) => identityOf(other) === identity);
}
