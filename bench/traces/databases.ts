// Nsight Systems exports and nvprof profiles. Columns that stay empty cost SQLite time too, so the usual ones are here.
import { writeFileSync } from 'node:fs';
import initSqlite, { type PreparedStatement } from '@sqlite.org/sqlite-wasm';
import { NAMES } from './compact.ts';
import { KERNELS, launches, PID } from './launches.ts';

type Row = Readonly<Record<string, number | bigint | string | Uint8Array | null>>;
type Insert = (table: string, row: Row) => void;

const CUPTI = 'CUPTI_ACTIVITY_KIND_';
const EPOCH_NS = 1_730_000_000_000_000_000n;

const nulls = (columns: string): Row =>
  Object.fromEntries(columns.split(' ').map((column) => [column, null]));

const KERNEL = {
  deviceId: 0,
  contextId: 1,
  streamId: 7,
  registersPerThread: 32,
  gridX: 4096,
  gridY: 1,
  gridZ: 1,
  blockX: 128,
  blockY: 1,
  blockZ: 1,
  staticSharedMemory: 0,
  dynamicSharedMemory: 0,
  localMemoryPerThread: 0,
  localMemoryTotal: 94_371_840,
};

/** A table's columns are those of its first row. */
async function writeDatabase(path: string, fill: (insert: Insert) => void): Promise<void> {
  const sqlite = await initSqlite();
  const database = new sqlite.oo1.DB();
  const statements = new Map<string, PreparedStatement>();
  database.transaction(() =>
    fill((table, row) => {
      if (!statements.has(table)) {
        const columns = Object.keys(row);
        database.exec(`CREATE TABLE ${table} (${columns.map((column) => `"${column}"`).join()})`);
        statements.set(
          table,
          database.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => '?').join()})`),
        );
      }
      statements.get(table)!.bind(Object.values(row)).stepReset();
    }),
  );
  writeFileSync(path, sqlite.capi.sqlite3_js_db_export(database));
  database.close();
}

export function writeNsightExport(path: string, eventCount: number): Promise<void> {
  const globalPid = 2 ** 48 + PID * 2 ** 24;
  const globalTid = globalPid + PID;
  const unused = nulls(
    'rangeId category color endGlobalTid textId uint64Value int64Value doubleValue uint32Value int32Value floatValue jsonTextId jsonText binaryData',
  );
  // As in a real export, each table's pages lie together.
  return writeDatabase(path, (insert) => {
    ['cudaGetDevice_v3020', 'cudaLaunchKernel_v7000', ...KERNELS].forEach((value, id) =>
      insert('StringIds', { id, value }),
    );
    for (const { name, range } of launches(eventCount))
      insert('NVTX_EVENTS', {
        start: range[0],
        end: range[1],
        eventType: 59,
        text: NAMES[name],
        globalTid,
        domainId: 0,
        ...unused,
      });
    for (const { id, query, call } of launches(eventCount)) {
      [query, call].forEach(([start, end], nameId) =>
        insert(`${CUPTI}RUNTIME`, {
          start,
          end,
          eventClass: 0,
          globalTid,
          correlationId: id + nameId,
          nameId,
          returnValue: 0,
          callchainId: null,
        }),
      );
    }
    for (const { id, name, kernel } of launches(eventCount)) {
      const names = { demangledName: name + 2, shortName: name + 2 };
      insert(`${CUPTI}KERNEL`, {
        start: kernel[0],
        end: kernel[1],
        correlationId: id + 1,
        globalPid,
        ...names,
        ...KERNEL,
      });
    }
  });
}

export function writeNvprof(path: string, eventCount: number): Promise<void> {
  const objectId = new Uint8Array(Uint32Array.of(PID, PID, 0).buffer);
  const at = (timeNs: number) => EPOCH_NS + BigInt(timeNs);
  const mangled = NAMES.map((name) => `_ZN3ops${name.length}${name}IfLi128EEEvPKT_PS1_i`);
  return writeDatabase(path, (insert) => {
    ['-- null --', ...NAMES, ...mangled].forEach((value, _id_) => insert('StringTable', { _id_, value }));
    for (const { id, name, range } of launches(eventCount)) {
      insert(`${CUPTI}MARKER`, {
        flags: 2,
        timestamp: at(range[0]),
        id,
        objectKind: 2,
        objectId,
        name: name + 1,
        domain: 0,
      });
      insert(`${CUPTI}MARKER`, {
        flags: 4,
        timestamp: at(range[1]),
        id,
        objectKind: 2,
        objectId,
        name: 0,
        domain: 0,
      });
    }
    for (const { id, query, call } of launches(eventCount)) {
      [query, call].forEach(([start, end], i) =>
        insert(`${CUPTI}RUNTIME`, {
          cbid: i ? 211 : 17,
          start: at(start),
          end: at(end),
          processId: PID,
          threadId: PID,
          correlationId: id + i,
          returnValue: 0,
        }),
      );
    }
    for (const { id, name, kernel } of launches(eventCount))
      insert(`${CUPTI}CONCURRENT_KERNEL`, {
        start: at(kernel[0]),
        end: at(kernel[1]),
        correlationId: id + 1,
        name: 1 + NAMES.length + name,
        ...KERNEL,
      });
  });
}
