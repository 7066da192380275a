import { hostname } from 'node:os';
import type { SaveOptions } from '../../workers/export/repack.ts';
import type { Trace } from '../../workers/trace/types.ts';
import type { LocalFile } from './inputs.ts';
import type { SaveFlags } from './save-options.ts';
import { loadAligned, scopeOf } from './scope.ts';

/** Reads the files, and works out what to keep of them. What is `forOthers` loses its private details by default. */
export async function readAndChoose(
  files: readonly LocalFile[],
  flags: SaveFlags,
  forOthers: boolean,
): Promise<[Trace, SaveOptions]> {
  const trace = await loadAligned(files, flags);
  const { within: span, tracks } = scopeOf(trace, flags);
  const identity = {
    users: [process.env.USER ?? process.env.USERNAME ?? ''],
    hosts: [hostname(), hostname().split('.')[0]],
  };
  const options = {
    title: flags.title,
    span,
    tracks,
    withoutArgs: !flags.args,
    scrub: flags.scrub || (forOthers && !flags.keepPrivate) ? identity : undefined,
  };
  return [trace, options];
}
