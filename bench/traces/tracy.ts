// The ranges of `writeCompact`, as zones in the layout of Tracy 0.13.1. An event is a whole zone.
import { writeFileSync } from 'node:fs';
import { Bytes, lz4Block } from './binary.ts';
import { NAMES, TIDS, writeRanges } from './compact.ts';

const BLOCK_BYTES = 1 << 16;
/** The lists of call stacks, samples, symbols and so on that end a capture, all empty. */
const EMPTY_ENDING_BYTES = 2172;

/** A thread's tree of zones. A count stands before what it counts, so each is raised in place. */
class Zones extends Bytes {
  lastNs = 0;
  private readonly countsAt = [this.fixed(4).length - 4];

  begin(location: number, timeNs: number): void {
    const countAt = this.countsAt.at(-1)!;
    this.view.setUint32(countAt, this.view.getUint32(countAt, true) + 1, true);
    this.fixed(2, location).time(timeNs).fixed(4).fixed(4);
    this.countsAt.push(this.length - 4);
  }

  end(timeNs: number): void {
    this.time(timeNs).countsAt.pop();
  }

  private time(timeNs: number): this {
    this.fixed(8, timeNs - this.lastNs).lastNs = timeNs;
    return this;
  }
}

function payloadOf(threads: readonly Zones[]): Uint8Array {
  const out = new Bytes();
  const text = (value: string) => out.fixed(8, value.length).raw(value);
  const emptyLists = (count: number) => out.fixed(8 * count);
  function list<T>(items: readonly T[], write: (item: T, key: number) => void): void {
    out.fixed(8, items.length);
    items.forEach((item, i) => write(item, i + 1));
  }
  // The header, with no CPUs, no crash and no frames.
  out
    .raw('tracy\x00\x0d\x01')
    .fixed(16)
    .fixed(8, Math.max(...threads.map(({ lastNs }) => lastNs)))
    .fixed(8)
    .fixed(8, 1)
    .fixed(26);
  text('app @ noon');
  text('app').fixed(8, 1_730_000_000).fixed(8);
  text('').fixed(8).fixed(28).fixed(8);
  // Strings and literals; thread names and ids; then source locations.
  list(NAMES, (name, key) => (out.fixed(8, key), text(name)));
  list(NAMES, (_, key) => out.fixed(8, key).fixed(8, key));
  emptyLists(6);
  list(NAMES, (_, key) => out.fixed(8, key).fixed(1, 2).fixed(18).fixed(4, key).fixed(4));
  // Statistics, locks and messages; then the one empty extra, and the threads.
  emptyLists(4).fixed(8, 1).fixed(12).fixed(16);
  list(threads, (zones, tid) => (out.fixed(8, tid).fixed(21).raw(zones.take()), emptyLists(3)));
  // GPU contexts, plots and pools.
  return out.fixed(24).fixed(8).fixed(16).fixed(EMPTY_ENDING_BYTES).take();
}

export function writeTracy(path: string, eventCount: number): void {
  const threads = new Map(TIDS.map((tid) => [tid, new Zones()]));
  // Locations made while the program ran are numbered from -1.
  const locations = new Map(NAMES.map((name, i) => [name, 0xffff - i]));
  const progress = { eventCount: 0 };
  writeRanges(progress, eventCount, (phase, name, tid, timeNs) => {
    if (phase === 'E') return threads.get(tid)!.end(timeNs);
    threads.get(tid)!.begin(locations.get(name)!, timeNs);
    progress.eventCount++;
  });
  const payload = payloadOf([...threads.values()]);
  const out = new Bytes().raw('tr\xfdP\x00\x01');
  for (let at = 0; at < payload.length; at += BLOCK_BYTES) {
    const block = lz4Block(payload.subarray(at, at + BLOCK_BYTES));
    out.fixed(4, block.length).raw(block);
  }
  writeFileSync(path, out.take());
}
