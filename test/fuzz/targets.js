// Each target has one or more forms. A form's `open` turns the fuzzer's bytes into files, adding whatever
// lengths, sums and compression would otherwise keep its changes from reaching the parser within.
import { readdirSync, readFileSync } from 'node:fs';
import { deflateSync, gunzipSync, gzipSync } from 'node:zlib';
import { memorySource } from '../../workers/bytes/source.ts';
import { Refusal } from '../../workers/refusal.ts';
import { Malformed } from '../../workers/bytes/malformed.ts';
import { encodePrefix, PREFIX_BYTES } from '../../workers/saved/head.ts';
import { previewOf } from '../../workers/saved/preview.ts';
import { tar, zip, zstdFrame } from '../support/archives.js';
import { makeReport, protobuf } from '../support/nsight.js';
import { pftrace } from '../support/pftrace.js';
import {
  EXPORT_TABLES,
  NVPROF_TABLES,
  OCCUPANCY,
  PACKETS,
  REPORT,
  SAMPLES,
  smallDatabase,
  TEXTS,
} from '../support/samples.js';
import { drawAll, outcomeOf } from '../support/sound.js';
import { EVERYTHING, packed, payloadOf } from '../support/tracy.js';

const GAP = '\xfe\xfe\xfe';
const joinPieces = (pieces) =>
  Buffer.concat(pieces.flatMap((piece) => [Buffer.from(GAP, 'latin1'), piece]).slice(1));
const piecesOf = (bytes) =>
  bytes
    .toString('latin1')
    .split(GAP)
    .map((piece) => Buffer.from(piece, 'latin1'));

const plain = (...seeds) => ({ seeds, open: outcomeOf });
const wrapped = (wrap, ...seeds) => ({ seeds, open: async (bytes) => outcomeOf(await wrap(bytes)) });
const together = (...files) => ({
  seeds: [joinPieces(files)],
  open: (bytes) => outcomeOf(...piecesOf(bytes).slice(0, 4)),
});

const ODD_VALUES = [
  null,
  -1,
  2n ** 60n,
  -(2n ** 63n),
  2n ** 63n - 1n,
  2 ** 32,
  1e308,
  Infinity,
  -Infinity,
  0.5,
  '',
];

/** Each change is a cell's number, then a kind of value, then its bytes. */
function changedCells(tables) {
  function wrap(bytes) {
    const copy = structuredClone(tables);
    const cells = Object.values(copy)
      .flat()
      .flatMap((row) => Object.keys(row).map((column) => [row, column]));
    for (const change of piecesOf(bytes).filter(({ length }) => length >= 3)) {
      const [[row, column], rest] = [cells[change[0] % cells.length], change.subarray(2)];
      const values = [
        rest[0],
        rest.readIntLE(0, Math.min(rest.length, 6)),
        String(rest),
        new Uint8Array(rest),
        ...ODD_VALUES,
      ];
      row[column] = values[change[1] % values.length];
    }
    return smallDatabase(copy);
  }
  return wrapped(wrap, joinPieces([1, 20, 40, 60].map((cell) => Buffer.of(cell, 0, 1))));
}

const blocksOf = ({ labels, overview, segments, ranges, samples, flows }) =>
  [labels, overview, segments, ranges, samples, flows].flat();

function unpackSaved(bytes) {
  let at = PREFIX_BYTES;
  const next = (length) => gunzipSync(bytes.subarray(at, (at += length)));
  const head = next(bytes.readUInt32LE(12));
  return joinPieces([head, ...blocksOf(JSON.parse(head).blocks).map((size) => next(size.packed))]);
}

function packSaved(bytes) {
  let [head, ...raw] = piecesOf(bytes);
  const blocks = raw.map((block) => gzipSync(block));
  try {
    const parsed = JSON.parse(head);
    blocksOf(parsed.blocks).forEach((size, i) =>
      Object.assign(size, { packed: blocks[i].length, raw: raw[i].length }),
    );
    head = Buffer.from(JSON.stringify(parsed));
  } catch {
    // A head that has lost its index is tried as it is.
  }
  const packedHead = gzipSync(head);
  return Buffer.concat([
    encodePrefix({ packed: packedHead.length, raw: head.length }),
    packedHead,
    ...blocks,
  ]);
}

async function preview(bytes) {
  try {
    await drawAll(await previewOf(memorySource(packSaved(bytes)), () => {}));
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof Malformed)) throw error;
  }
}

const CASES = 'test/fixtures/cases';
const cases = readdirSync(CASES)
  .filter((name) => !name.endsWith('.gz'))
  .map((name) => readFileSync(`${CASES}/${name}`));
const saved = [SAMPLES.saved, readFileSync('test/fixtures/saved/version-1.rscope')].map(unpackSaved);
const members = { 'run/a.log': TEXTS.log, [`run/${'long'.repeat(30)}.csv`]: gzipSync(TEXTS.metrics) };
const archives = [await zip(members), await zip(members, { level: 0, zip64: true }), await tar(members)];

export const TARGETS = {
  'trace-event': [
    plain(SAMPLES.traceEvent, SAMPLES.exported, ...cases),
    together(SAMPLES.traceEvent, cases[0]),
  ],
  'event-stream': [plain(SAMPLES.eventStream)],
  report: [
    plain(SAMPLES.report),
    wrapped(
      (bytes) => makeReport({ ...REPORT, batches: [piecesOf(bytes)] }),
      joinPieces(REPORT.batches.flat().map(protobuf)),
    ),
  ],
  tracy: [
    plain(SAMPLES.tracy, SAMPLES.tracyZstd, readFileSync('test/fixtures/tracy/renderer-0.11.1.tracy')),
    wrapped(packed, ...['0.8.2', '0.11.1', '0.13.5'].map((version) => payloadOf(version, EVERYTHING))),
  ],
  perfetto: [
    plain(
      SAMPLES.perfetto,
      pftrace({ 50: deflateSync(SAMPLES.perfetto) }, { 133: zstdFrame(SAMPLES.perfetto) }),
    ),
    wrapped(
      (bytes) => protobuf({ 1: piecesOf(bytes) }),
      joinPieces(PACKETS.map((packet) => protobuf({ 10: 1, ...packet }))),
    ),
  ],
  amd: [
    plain(SAMPLES.openCl, SAMPLES.hsa, SAMPLES.markers),
    together(SAMPLES.openCl, SAMPLES.markers, Buffer.from(OCCUPANCY)),
  ],
  nvperf: [plain(SAMPLES.log, SAMPLES.sampler, SAMPLES.metrics)],
  saved: [plain(SAMPLES.saved), wrapped(packSaved, ...saved), { seeds: saved, open: preview }],
  wrappers: [
    plain(...archives, Buffer.concat([gzipSync(TEXTS.log), gzipSync(TEXTS.log)]), zstdFrame(TEXTS.log, 50)),
    wrapped(gzipSync, ...archives),
  ],
  'nsight-export': [plain(SAMPLES.nsightExport), changedCells(EXPORT_TABLES)],
  nvprof: [plain(SAMPLES.nvprof), changedCells(NVPROF_TABLES)],
};
