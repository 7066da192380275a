import { hostname } from 'node:os';
import type { SaveOptions } from '../../workers/export/repack.ts';
import { type Saved, save } from '../../workers/export/save.ts';
import { loadTrace } from '../../workers/load.ts';
import { Refusal } from '../../workers/refusal.ts';
import type { Trace } from '../../workers/trace/types.ts';
import { passesFilter } from '../timeline/track-filter.ts';
import type { LocalFile } from './inputs.ts';
import { nodeHost } from './node-host.ts';
import type { SaveFlags } from './save-options.ts';
import { printNotices } from './terminal.ts';

function spanOf({ span }: Trace, { from, to }: SaveFlags) {
  if (from === undefined && to === undefined) return undefined;
  const wanted = {
    startNs: Math.max(from ?? -Infinity, span.startNs),
    endNs: Math.min(to ?? Infinity, span.endNs),
  };
  if (wanted.startNs >= wanted.endNs)
    throw new Refusal('None of the capture lies between --from and --to. They are times on its ruler.');
  return wanted;
}

function tracksOf(trace: Trace, { tracks: filter }: SaveFlags) {
  if (filter === undefined) return undefined;
  const kept = passesFilter(trace.tracks, filter).flatMap((passes, id) => (passes ? id : []));
  if (kept.length === 0) throw new Refusal(`No track has "${filter}" in its name.`);
  return kept;
}

/** Reads the files, and works out what to keep of them. What is `forOthers` loses its private details by default. */
export async function readAndChoose(
  files: readonly LocalFile[],
  flags: SaveFlags,
  forOthers: boolean,
): Promise<[Trace, SaveOptions]> {
  const trace = await loadTrace(files, nodeHost);
  printNotices(trace.notices);
  const identity = {
    users: [process.env.USER ?? process.env.USERNAME ?? ''],
    hosts: [hostname(), hostname().split('.')[0]],
  };
  const options = {
    title: flags.title,
    span: spanOf(trace, flags),
    tracks: tracksOf(trace, flags),
    withoutArgs: !flags.args,
    scrub: flags.scrub || (forOthers && !flags.keepPrivate) ? identity : undefined,
  };
  return [trace, options];
}

export async function prepare(
  files: readonly LocalFile[],
  flags: SaveFlags,
  forOthers: boolean,
): Promise<Saved> {
  return save(...(await readAndChoose(files, flags, forOthers)));
}
