import initSqlite, { type Database, type Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import type { ByteSource } from './source.ts';
import { installVfs, PagedFile } from './sqlite-vfs.ts';
import { decodeText } from './text.ts';

/** SQLite's C functions. Calling them bare is over ten times faster than going through the wrapper. */
interface BareApi {
  readonly memory: WebAssembly.Memory;
  sqlite3_step(statement: number): number;
  sqlite3_column_type(statement: number, column: number): number;
  sqlite3_column_double(statement: number, column: number): number;
  sqlite3_column_int64(statement: number, column: number): bigint;
  sqlite3_column_text(statement: number, column: number): number;
  sqlite3_column_bytes(statement: number, column: number): number;
}

const SQLITE_NULL = 5;
const SQLITE_ROW = 100;
const SQLITE_DONE = 101;

let engine: Promise<{ sqlite: Sqlite3Static; open: (file: PagedFile) => Database }> | undefined;

function quoted(identifier: string): string {
  return `"${identifier.replaceAll('"', '""')}"`;
}

/** One value of a `Scan`'s current row. A column that the table lacks is always NULL. */
export class Cell {
  constructor(
    private readonly scan: Scan,
    private readonly index: number,
  ) {}

  isNull(): boolean {
    return (
      this.index < 0 || this.scan.api.sqlite3_column_type(this.scan.statement, this.index) === SQLITE_NULL
    );
  }

  number(ifNull = NaN): number {
    if (this.index < 0) return ifNull;
    const value = this.scan.api.sqlite3_column_double(this.scan.statement, this.index);
    return value === 0 && ifNull !== 0 && this.isNull() ? ifNull : value;
  }

  bigint(): bigint {
    return this.index < 0 ? 0n : this.scan.api.sqlite3_column_int64(this.scan.statement, this.index);
  }

  /** Hands the value's UTF-8 to `take`, where it lies in SQLite's memory. */
  withBytes<T>(take: (view: DataView, start: number, end: number) => T): T {
    const { scan, index } = this;
    const start = index < 0 ? 0 : scan.api.sqlite3_column_text(scan.statement, index);
    const length = index < 0 ? 0 : scan.api.sqlite3_column_bytes(scan.statement, index);
    return take(scan.memoryView(), start, start + length);
  }

  text(): string {
    return this.withBytes((view, start, end) => decodeText(new Uint8Array(view.buffer), start, end));
  }
}

/** One pass over a table: ask for cells, then call `forEachRow`. A table that is absent has no rows. */
export class Scan {
  statement = 0;
  private readonly expressions: string[] = [];
  private memory = { bytes: new Uint8Array(), view: new DataView(new ArrayBuffer(0)) };

  constructor(
    readonly api: BareApi,
    private readonly file: SqliteFile,
    private readonly from: string | undefined,
    readonly columns: readonly string[],
  ) {}

  /** `sql` may wrap the column, for which `$` stands. */
  cell(column: string, sql = '$'): Cell {
    if (!this.columns.includes(column)) return new Cell(this, -1);
    return new Cell(this, this.expressions.push(sql.replaceAll('$', quoted(column))) - 1);
  }

  forEachRow(visit: () => void): void {
    if (this.from === undefined) return;
    const prepared = this.file.prepare(`SELECT ${this.expressions.join(', ') || 1} FROM ${this.from}`);
    if (!prepared) return;
    const { api } = this;
    const statement = (this.statement = prepared.pointer!);
    try {
      let status: number;
      while ((status = api.sqlite3_step(statement)) === SQLITE_ROW) visit();
      if (status !== SQLITE_DONE) this.file.noteDamage();
    } finally {
      prepared.finalize();
    }
  }

  memoryView(): DataView {
    // Growing the memory empties every view of it.
    if (this.memory.bytes.length === 0) {
      const { buffer } = this.api.memory;
      this.memory = { bytes: new Uint8Array(buffer), view: new DataView(buffer) };
    }
    return this.memory.view;
  }
}

/** A SQLite file, read in place. Damage ends a table early, and is noted in `isDamaged`. */
export class SqliteFile {
  /** Plain tables only: a view or a virtual table could run for ever. */
  readonly tables: string[] = [];
  isDamaged = false;

  private constructor(
    private readonly api: BareApi,
    private readonly database: Database,
    private readonly pages: PagedFile,
  ) {
    // This makes SQLite use as much of a damaged schema as it can read.
    this.prepare('PRAGMA writable_schema = ON')?.stepFinalize();
    const schema = new Scan(api, this, "sqlite_master WHERE type = 'table' AND rootpage > 0", ['name']);
    const name = schema.cell('name');
    schema.forEachRow(() => this.tables.push(name.text()));
  }

  static async open(source: ByteSource, onProgress: (fraction: number) => void): Promise<SqliteFile> {
    engine ??= startEngine();
    const { sqlite, open } = await engine;
    const pages = new PagedFile(source, onProgress);
    const api = { ...(sqlite.wasm.exports as BareApi), memory: sqlite.config.memory };
    return new SqliteFile(api, open(pages), pages);
  }

  get isCut(): boolean {
    return this.pages.isCut;
  }

  scan(table: string, where = '1'): Scan {
    if (!this.tables.includes(table)) return new Scan(this.api, this, undefined, []);
    const everything = this.prepare(`SELECT * FROM ${quoted(table)}`);
    const columns = everything?.getColumnNames() ?? [];
    everything?.finalize();
    return new Scan(this.api, this, `${quoted(table)} WHERE ${where}`, columns);
  }

  prepare(sql: string) {
    try {
      return this.database.prepare(sql);
    } catch {
      this.noteDamage();
      return undefined;
    }
  }

  noteDamage(): void {
    if (this.pages.error) throw this.pages.error;
    this.isDamaged = true;
  }

  close(): void {
    this.database.close();
  }
}

async function startEngine() {
  // Its own storage layers would each start a worker or warn that they cannot.
  const vfs = { kvvfs: true, opfs: true, 'opfs-vfs': true, 'opfs-sahpool': true, 'opfs-wl': true };
  Object.assign(globalThis, { sqlite3ApiConfig: { disable: { vfs }, warn() {} } });
  const sqlite = await initSqlite();
  return { sqlite, open: installVfs(sqlite) };
}
