// Small captures that between them use every lazy part of the page.
import { gzipSync } from 'node:zlib';
import { atp, begin, end, markers } from './amd.js';
import { tar, zip, zstdFrame } from './archives.js';
import { RANKS } from './gpu.js';
import { globalId, makeDatabase, makeExport, makeReport } from './nsight.js';
import { event, X } from './open.js';
import { APP, pftrace, slice } from './pftrace.js';
import { record, streamOf } from './stream.js';
import { tracyFile } from './tracy.js';

const globalTid = globalId(1, 1);
const JSON_TRACE = JSON.stringify([X('step', 0, 10)]);

/** Each holds one range, whose name has `step` in it. */
export const EACH_FORMAT = {
  gzip: () => gzipSync(JSON_TRACE),
  zstd: () => zstdFrame(JSON_TRACE),
  zip: () => zip({ 'trace.json': JSON_TRACE }),
  tar: () => tar({ 'trace.json': JSON_TRACE }),
  export: () =>
    makeExport([], { NVTX_EVENTS: [{ text: 'step', start: 0, end: 50, eventType: 59, globalTid }] }),
  report: () =>
    makeReport({
      strings: [],
      batches: [[{ 1: 59, 102: { 1: 59, 2: 0, 10: 50, 7: 'step', 9: globalTid } }]],
    }),
  nvprof: () =>
    makeDatabase({
      StringTable: [{ _id_: 1, value: '_Z4stepv' }],
      CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: [
        { start: 1, end: 9, deviceId: 0, contextId: 1, streamId: 7, name: 1 },
      ],
    }),
  tracy: () =>
    tracyFile({ threads: [{ tid: 1, zones: [{ name: 'step', start: 1, end: 9 }] }] }, { isZstd: true }),
  perfetto: () => pftrace(...APP, ...slice('step', 1, 9)),
  amd: () => atp(markers({ 1: [begin('step', 1), end(9)] })),
  stream: () => streamOf([record('begin', 1, { name: 'step' }), record('end', 9)]),
};

/** Files that, opened together, give every tab something to show, with `name` wherever a capture can put text. */
export function forEveryTab(name) {
  const lock = (tid, t, op) => record('lock', t, { tid, id: 1, op });
  const atUs = RANKS[0][0].ts;
  const ranks = RANKS.map((events, rank) => [
    ...events.map((one) => ({ ...one, name: `${one.name} ${name}` })),
    X(name, atUs, 900_000, { cat: name, args: { [name]: name, file: name, line: 1 } }),
    event('M', 'thread_name', 0, { args: { name: `${name} ${rank}` } }),
    event('C', name, atUs, { args: { value: 3 } }),
  ]);
  const stream = streamOf([
    ...[0, 100, 200, 300, 800].map((t) => record('frame', t, { name })),
    record('begin', 0, { name, mask: 2 }),
    record('end', 250, { mask: 2 }),
    record('end', 260),
    record('lockCreate', 0, { id: 1, name }),
    ...[lock(2, 300, 3), lock(1, 350, 0), lock(2, 550, 2), lock(1, 560, 1), lock(1, 580, 2)],
    record('alloc', 10, { id: '0xa0', size: 2048 }),
    record('log', 400, { text: name, severity: 'error' }),
  ]);
  const metrics = `"Range Name","gpu__time_duration.sum",\n"${name.replaceAll('"', '""')}",8e+06, \n`;
  return [...ranks, stream, metrics];
}
