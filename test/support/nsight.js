// Makes small Nsight Systems exports and reports.
import initSqlite from '@sqlite.org/sqlite-wasm';
import { lz4Block } from '../../bench/traces/binary.ts';
import { prefixed, protobuf, varint } from './protobuf.js';

/** With hardware and VM ids, so that it is past 2^53. */
export function globalId(pid, tid = 0) {
  return (1n << 56n) | (1n << 48n) | (BigInt(pid) << 24n) | BigInt(tid);
}

let starting;

/** `tables` maps a name to rows; columns are whichever keys the rows have. */
export async function makeDatabase(tables, sql = '', pageBytes = 8192) {
  const sqlite = await (starting ??= initSqlite());
  const database = new sqlite.oo1.DB();
  database.exec(`PRAGMA page_size = ${pageBytes}`);
  for (const [table, rows] of Object.entries(tables)) {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    database.exec(`CREATE TABLE ${table} (${columns.map((column) => `"${column}"`).join() || 'id'})`);
    for (const row of rows) {
      database.exec({
        sql: `INSERT INTO ${table} VALUES (${columns.map(() => '?').join()})`,
        bind: columns.map((column) => row[column] ?? null),
      });
    }
  }
  if (sql) database.exec(sql);
  const bytes = sqlite.capi.sqlite3_js_db_export(database);
  database.close();
  return bytes;
}

export function makeExport(strings, tables, sql) {
  return makeDatabase({ StringIds: strings.map((value, id) => ({ id, value })), ...tables }, sql);
}

function packedFrame(message) {
  const raw = prefixed(protobuf(message));
  const block = lz4Block(raw);
  return Buffer.concat([varint(block.length), varint(raw.length), block]);
}

export function makeReport({ strings, batches, threads = [], gpus = [], codec = 'lz4', metadata, clocks }) {
  const plainFrame = (message) => prefixed(protobuf(message));
  const header = Buffer.from('NVIDIA Tegra Profiler Report 1.');
  const events = Buffer.concat([
    plainFrame({ 1: 'private', ...metadata }),
    plainFrame({ 1: 1 }),
    ...batches.map((batch) => packedFrame({ 1: batch })),
  ]);
  const names = threads.length > 0 ? [plainFrame({ 1: threads })] : [];
  const target = plainFrame({ 1: { 1: 1, 2: { 7: gpus } } });
  const frames = Buffer.concat([
    Buffer.from('QDTEXT00'),
    events,
    packedFrame({ 1: strings }),
    ...names,
    target,
  ]);
  const offsets = protobuf({ 1: codec, 2: events.length });
  const conversion = protobuf(clocks ?? {});
  const conversionAt = header.length + frames.length + offsets.length;
  const contents = protobuf({
    1: [
      ...(clocks ? [{ 1: 'Time Conversion Data', 2: conversionAt, 3: conversion.length }] : []),
      { 1: 'Sampling Data Offsets', 2: header.length + frames.length, 3: offsets.length },
      { 1: 'Raw Sampling Data', 2: header.length, 3: frames.length },
    ],
  });
  const footer = Buffer.from('--------U3w[END]');
  footer.writeBigUInt64LE(BigInt(conversionAt + conversion.length));
  return Buffer.concat([header, frames, offsets, conversion, contents, footer]);
}
