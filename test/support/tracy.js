// Writes small Tracy captures, in the layout of any version.
import { lz4Block } from '../../bench/traces/binary.ts';
import { ZSTD_START, zstdBlock } from './archives.js';

const BLOCK_BYTES = 65536;

function field(bytes, set, convert = Number) {
  return (value = 0) => {
    const view = new DataView(new ArrayBuffer(bytes));
    view[set](0, convert(value), true);
    return new Uint8Array(view.buffer);
  };
}

const u8 = field(1, 'setUint8');
const u16 = field(2, 'setUint16');
const u32 = field(4, 'setUint32');
const f64 = field(8, 'setFloat64');
export const u64 = field(8, 'setBigUint64', BigInt);
const u24 = (value) => u32(value).subarray(0, 3);
/** Stands for fields that are not read. It is not zeros, which would pass for an empty list. */
const filler = (length) => new Uint8Array(length).fill(0xee);
const list = (items, write = (item) => item) => [u64(items.length), items.map(write)];
const text = (value) => [u64(Buffer.from(value).length), Buffer.from(value)];
const join = (parts) => Buffer.concat(parts.flat(Infinity).filter(Boolean));

/** Writes each time as the step from the one before. */
function clock(previous = 0) {
  return (time) => {
    const step = time - previous;
    previous = time;
    return u64(step);
  };
}

/** Walks trees without recursion, so that they can be of any depth. */
function forest(roots, count, start, end) {
  const parts = [count(roots.length)];
  const todo = roots.map((zone) => [zone, false]).toReversed();
  while (todo.length > 0) {
    const [zone, isEnd] = todo.pop();
    const { children = [] } = zone;
    parts.push(isEnd ? end(zone) : [start(zone), count(children.length)]);
    if (!isEnd) todo.push([zone, true], ...children.map((child) => [child, false]).toReversed());
  }
  return parts;
}

class Writer {
  strings = [];
  locations = [];
  extras = [new Uint8Array(12)];

  constructor(version) {
    this.version = version.split('.').map(Number);
  }

  since(minor, patch) {
    return this.version[1] * 256 + this.version[2] >= minor * 256 + patch;
  }

  /** A string's position plus one, which serves as its address and its literal's too. */
  string(value) {
    if (value === undefined) return 0;
    return this.strings.indexOf(value) + 1 || this.strings.push(value);
  }

  reference(value) {
    return [u64(this.string(value)), u8(value === undefined ? 0 : 2)];
  }

  location(name) {
    return u16(-(this.locations.indexOf(name) + 1 || this.locations.push(name)));
  }

  header({ lastNs = 1000, framesMissed = 0, startSeconds = 1_700_000_000, crash = {} }) {
    const cores = list([[u32(), list([u32(0), u32(1)])]]);
    return [
      [Buffer.from('tracy'), this.version.map(u8), filler(this.since(12, 3) ? 16 : 24)],
      [u64(lastNs), u64(framesMissed), u64(7), filler(25), this.since(9, 2) && u8(framesMissed > 0)],
      [text('game @ noon'), text('game'), u64(startSeconds), filler(8), text('User: someone@somewhere')],
      list([[u32(), this.since(11, 2) ? list([[u32(), cores]]) : cores]]),
      [u64(crash.tid), u64(crash.time), u64(this.string(crash.text)), u32()],
    ];
  }

  frameSet({ name, key = this.string(name), marks, frames }) {
    const at = clock();
    const entries = list(marks ?? frames, (times) => [[times].flat().map((time) => at(time)), u32(-1)]);
    return [u64(key), u8(marks !== undefined), entries];
  }

  sections() {
    if (this.since(13, 5)) return [list([[u16(), list([filler(15)])]]), list([filler(5)])];
    return this.since(13, 4) && list([filler(15)]);
  }

  lock({ name, tids, events }, id) {
    const at = clock(5);
    return [
      [u32(id), u24(), this.location(name), u8(1), u8(1), u64(5), u64(), list(tids, u64)],
      list(events, ([time, tid, kind]) => [at(time), u16(), u8(tids.indexOf(tid)), u8(kind)]),
    ];
  }

  messages(messages) {
    const at = clock();
    return list(messages, ({ time, text, severity = 2 }, key) => [
      [u64(key), at(time), this.reference(text), u32(-1), u24()],
      this.since(13, 2) && [u8(), u8(severity)],
    ]);
  }

  thread({ tid, zones = [], samples = 0 }, messages) {
    const at = clock();
    const extra = (zone) =>
      zone.text ? this.extras.push([u24(), u24(this.string(zone.text)), u24(), u24()]) - 1 : 0;
    return [
      [u64(tid), filler(16), u8(), this.since(11, 1) && u32()],
      forest(
        zones,
        u32,
        (zone) => [this.location(zone.name), at(zone.start), u32(extra(zone))],
        (zone) => at(zone.end),
      ),
      list(messages.flatMap((message, key) => (message.tid === tid ? [u64(key)] : []))),
      [list([]), u64(samples), filler(samples * 11)],
    ];
  }

  gpuContext({ name, api, owner = 0, tid = 0, zones }) {
    const [cpuAt, gpuAt] = [clock(), clock()];
    const hasNotes = this.since(12, 4);
    const start = (zone) => [cpuAt(zone.cpu[0]), gpuAt(zone.gpu[0]), this.location(zone.name), filler(5)];
    const end = (zone) => [cpuAt(zone.cpu[1]), gpuAt(zone.gpu[1]), hasNotes && filler(2)];
    return [
      [u64(owner), filler(13), u8(api), u24(this.string(name)), filler(8), hasNotes && list([filler(11)])],
      list([[u64(tid), forest(zones, u64, start, end)]]),
      hasNotes && list([[filler(2), list([filler(16)])]]),
    ];
  }

  plot({ name, type = 0, format = 0, points }) {
    const at = clock();
    return [
      [u8(type), u8(format), this.since(8, 3) && filler(6), u64(this.string(name)), filler(24)],
      list(points, ([time, value]) => [at(time), f64(value)]),
    ];
  }

  pool({ name, blocks }) {
    const at = clock();
    const write = ({ address, bytes, time, lifetime = -1 }) => [
      u64(address),
      u64(bytes),
      filler(6),
      at(time),
      u64(lifetime),
      filler(4),
    ];
    return [u64(this.string(name)), u64(blocks.length), filler(16), blocks.map(write), filler(32)];
  }

  /** One of everything that is not shown. */
  rest() {
    const one = (...parts) => list([parts]);
    return [
      [one(u16(2), filler(16)), one(filler(8), u8(2), filler(3 + 36)), one(filler(9))],
      [u32(3), filler(3), one(u16(4), u16(4), filler(1 + 8))],
      one(filler(8), one(filler(this.since(11, 3) ? 36 : 35))),
      [u64(1), one(filler(18)), new Uint8Array(255 * 8), one(filler(16)), one(filler(24))],
      [filler(16), one(filler(32)), one(filler(8), u32(5), filler(5))],
      [!this.since(8, 5) && one(filler(8), u16(2), filler(16)), one(filler(16))],
      one(filler(8), one(filler(8)), new Uint8Array(5 * 8)),
      one(u32(3), Buffer.from('a.c'), u32(6), Buffer.from('secret')),
    ];
  }
}

export function payloadOf(version, capture) {
  const {
    frameSets = [],
    locks = [],
    messages = [],
    threads = [],
    gpus = [],
    plots = [],
    pools = [],
  } = capture;
  const writer = new Writer(version);
  // The tables lie ahead of the parts that fill them, so they are written last.
  const before = [writer.header(capture), list(frameSets, (set) => writer.frameSet(set)), writer.sections()];
  const after = [list(locks, (lock, id) => writer.lock(lock, id)), writer.messages(messages)];
  const threadList = list(threads, (thread) => writer.thread(thread, messages));
  after.push(
    [list(writer.extras), filler(16), threadList],
    [filler(16), list(gpus, (context) => writer.gpuContext(context))],
    list(plots, (plot) => writer.plot(plot)),
    [u64(pools.length), filler(8), pools.map((pool) => writer.pool(pool))],
    writer.rest(),
  );
  const locations = list(writer.locations, (name) => [
    [name, 'run', 'game.c'].map((value) => writer.reference(value)),
    u32(12),
    u32(),
  ]);
  const named = threads.filter(({ name }) => name);
  const threadNames = list(named, ({ tid, name }) => [u64(tid), u64(writer.string(name))]);
  const tables = [
    list(writer.strings, (value, i) => [u64(i + 1), text(value)]),
    list(writer.strings, (_, i) => [u64(i + 1), u64(i + 1)]),
    [threadNames, list([filler(24)]), list([filler(8)]), list([filler(8)])],
    [list([]), list([]), locations, list([filler(10)]), list([filler(10)])],
  ];
  return join([before, tables, after]);
}

/** Frames a payload. Without `streams`, it has the mark used before Tracy 0.11. */
export function packed(payload, { isZstd = false, streams } = {}) {
  const oldMark = isZstd ? 'tZst' : 'tlZ\x04';
  const parts = [Buffer.from(streams ? 'tr\xfdP' : oldMark, 'latin1'), streams && [u8(isZstd), u8(streams)]];
  for (let i = 0; i * BLOCK_BYTES < payload.length; i++) {
    const block = payload.subarray(i * BLOCK_BYTES, (i + 1) * BLOCK_BYTES);
    const data = isZstd ? join([i < (streams ?? 1) && ZSTD_START, zstdBlock(block)]) : lz4Block(block);
    parts.push(u32(data.length), data);
  }
  return join(parts);
}

export function tracyFile(capture, packing) {
  return packed(payloadOf('0.13.1', capture), packing);
}

export const EVERYTHING = {
  frameSets: [{ marks: [0, 3, 100, 300] }, { name: 'Audio', frames: [[110, 150]] }],
  locks: [
    {
      name: 'queue',
      tids: [8],
      events: [
        [20, 8, 0],
        [25, 8, 1],
        [45, 8, 2],
      ],
    },
  ],
  messages: [{ tid: 8, time: 60, text: 'hello' }],
  threads: [
    { tid: 8, name: 'audio', zones: [{ name: 'mix', start: 15, end: 70, text: 'stereo' }], samples: 3 },
    {
      tid: 7,
      zones: [{ name: 'tick', start: 10, end: 90, children: [{ name: 'step', start: 30, end: 50 }] }],
    },
  ],
  gpus: [{ name: 'graphics', api: 2, tid: 7, zones: [{ name: 'draw', cpu: [32, 40], gpu: [200, 260] }] }],
  plots: [
    {
      name: 'load',
      format: 2,
      points: [
        [40, 7.5],
        [20, 5],
      ],
    },
  ],
  pools: [{ name: 'heap', blocks: [{ address: 0x10, bytes: 64, time: 50, lifetime: 30 }] }],
};
