// Ends a recording: takes out the blank room that threads left unused, and sees what was recorded.
import { createReadStream, fstatSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { temporaryBeside } from '../destination.ts';
import { finishedHeader, lastRecord, readHead, setSwitch } from './live-capture.ts';
import type { Output } from './output.ts';

const READ_BYTES = 1 << 18;
const EVENT = /^\{"ev":"(?:push|mark|rangeStart|counter)"/;
const ABOUT_THE_RUN = /^\{"ev":"(?:process|log|stop)"/;

export interface Findings {
  /** Ranges, marks and counter samples. */
  events: number;
  /** Records that were being written when their process died. */
  cut: number;
  wasPaused: boolean;
  pids: Set<number>;
  warnings: Set<string>;
  /** Why the recording stopped before the program did. */
  failure?: string;
}

function note(line: string, findings: Findings): void {
  const record = JSON.parse(Buffer.from(line, 'latin1').toString()) as {
    ev: string;
    pid: number;
    severity?: string;
    text: string;
  };
  if (record.ev === 'stop') findings.wasPaused = true;
  else if (record.ev === 'process') findings.pids.add(record.pid);
  else if (record.severity === 'error') findings.failure = record.text;
  else findings.warnings.add(record.text);
}

/** A line that was not finished runs on into the blank, so only whole records end in a brace. */
function isRecord(line: string, findings: Findings): boolean {
  if (!line.endsWith('}')) {
    if (line.trim()) findings.cut++;
    return false;
  }
  if (EVENT.test(line)) findings.events++;
  else if (ABOUT_THE_RUN.test(line)) note(line, findings);
  return true;
}

/** Latin-1 keeps the bytes as they are, at the least cost. */
async function* recordsIn({ path, file }: Output, findings: Findings): AsyncIterable<string> {
  const options = {
    fd: file,
    start: 0,
    autoClose: false,
    encoding: 'latin1',
    highWaterMark: READ_BYTES,
  } as const;
  let rest: string | undefined;
  for await (const block of createReadStream(path, options) as AsyncIterable<string>) {
    const lines = (rest === undefined ? finishedHeader(block) : rest + block).split('\n');
    rest = lines.pop();
    yield [...lines.filter((line) => isRecord(line, findings)), ''].join('\n');
  }
}

/** Reads to the end even with no room for the copy, in which case the file, valid as it is, stays. */
async function replaceWith(
  blocks: AsyncIterable<string>,
  last: string,
  { path, file }: Output,
): Promise<void> {
  const draft = temporaryBeside(path);
  let isWhole = true;
  const append = (block: string) => {
    try {
      writeFileSync(draft, block, { encoding: 'latin1', flag: 'a', mode: fstatSync(file).mode });
    } catch {
      isWhole = false;
    }
  };
  for await (const block of blocks) if (isWhole) append(block);
  if (isWhole) append(last);
  // A new file, not a rewrite: processes that outlive the program still have the old one mapped.
  if (isWhole) renameSync(draft, path);
  else rmSync(draft, { force: true });
}

/** `signal` is the one that ended the program, if one did. */
export async function finish(output: Output, signal: string | null): Promise<Findings> {
  const head = readHead(output.file);
  if (head) setSwitch(output.file, head, 'open', false);
  if (!head || statSync(output.path, { throwIfNoEntry: false })?.ino !== fstatSync(output.file).ino)
    throw new Error('something else moved or overwrote it during the run');
  const findings: Findings = { events: 0, cut: 0, wasPaused: false, pids: new Set(), warnings: new Set() };
  await replaceWith(recordsIn(output, findings), lastRecord(signal), output);
  return findings;
}
