import { once } from 'node:events';
import { createWriteStream, existsSync, rmSync } from 'node:fs';
import { readFile, rename, stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { CHUNK_BYTES } from '../../workers/bytes/source.ts';
import { type ExportEnding, startExport } from '../../workers/export/export.ts';
import type { SaveOptions } from '../../workers/export/repack.ts';
import { type Inventory, save } from '../../workers/export/save.ts';
import { Refusal } from '../../workers/refusal.ts';
import type { Trace } from '../../workers/trace/types.ts';
import { formatPercent } from '../format.ts';
import { describeExported, describeSaved, describeScrubbing } from '../share/describe.ts';
import { OFFLINE_TEMPLATE, offlinePage } from '../share/offline-page.ts';
import { type LocalFile, resolveInputs } from './inputs.ts';
import { endingOf } from './parse-options.ts';
import { readAndChoose } from './prepare.ts';
import type { SaveFlags } from './save-options.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Room for a few chunks, so that the next is made while the last is packed or written. */
const BUFFERING = { highWaterMark: CHUNK_BYTES * 4 };
/** Over twice as fast as the default, for a file about a quarter larger. */
const GZIP_LEVEL = 3;

async function refuseToOverwrite(files: readonly LocalFile[], output: string): Promise<void> {
  const existing = await stat(output, { bigint: true }).catch(() => undefined);
  for (const { location } of files) {
    const { dev, ino } = await stat(location, { bigint: true });
    if (existing?.dev === dev && existing.ino === ino)
      throw new Refusal(`${output} is one of the inputs. Choose another name for the output.`);
  }
}

/** The file appears whole, or not at all. Returns its size. */
async function writeWhole(
  path: string,
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<number> {
  const partial = `${path}.${process.pid}.part`;
  function stop(signal: NodeJS.Signals): void {
    rmSync(partial, { force: true });
    process.kill(process.pid, signal);
  }
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  const file = createWriteStream(partial, { ...BUFFERING, flush: true });
  try {
    await once(file, 'open');
    const packer =
      endingOf(path) === '.json.gz'
        ? [createGzip({ ...BUFFERING, level: GZIP_LEVEL, chunkSize: CHUNK_BYTES })]
        : [];
    await pipeline([Readable.from(chunks, { highWaterMark: 1 }), ...packer, file]);
    await rename(partial, path);
    return file.bytesWritten;
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new Refusal(`Cannot write ${path} (${code}). Check its folder and the free space.`, {
      cause: error,
    });
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

/** Rewrites one line of a terminal, and clears it at the end. */
function progressLine(): (fraction: number) => void {
  let shown = '';
  return (fraction) => {
    const text = fraction < 1 ? formatPercent(Math.floor(fraction * 100) / 100) : '';
    if (process.stderr.isTTY && text !== shown) process.stderr.write(`\r${(shown = text).padEnd(4)}\r`);
  };
}

async function writeSaved(trace: Trace, options: SaveOptions, output: string): Promise<[Inventory, string]> {
  const saved = await save(trace, options, progressLine());
  const template = () => readFile(new URL(`../web/${OFFLINE_TEMPLATE}`, import.meta.url), 'utf8');
  const blob =
    endingOf(output) === '.html' ? await offlinePage(await template(), saved.blob, '') : saved.blob;
  await writeWhole(output, blob.stream());
  return [saved, describeSaved(saved)];
}

async function writeExport(
  trace: Trace,
  options: SaveOptions,
  output: string,
  ending: ExportEnding,
): Promise<[Inventory, string]> {
  const file = await startExport(trace, ending, options, progressLine());
  const bytes = await writeWhole(output, file.chunks);
  const exported = file.describe();
  return [exported, describeExported(bytes, exported)];
}

export async function runConvert(
  inputs: readonly string[],
  flags: SaveFlags & { output: string },
): Promise<void> {
  const { output } = flags;
  const ending = endingOf(output)!;
  const files = await resolveInputs(inputs);
  await refuseToOverwrite(files, output);
  const [trace, options] = await readAndChoose(files, flags, ending === '.html');
  const [inventory, description] =
    ending === '.rscope' || ending === '.html'
      ? await writeSaved(trace, options, output)
      : await writeExport(trace, options, output, ending);
  const privacy = options.scrub
    ? describeScrubbing(inventory)
    : 'Any private details are kept; --scrub leaves them out.';
  process.stderr.write(`Saved ${description} ${privacy}\n`);
}
