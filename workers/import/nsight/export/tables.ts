import type { Cell, Scan } from '../../../bytes/sqlite.ts';
import { CuptiTables } from '../../cuda/tables.ts';
import type { Process, Thread } from '../../cuda/tracks.ts';

/** The rows of KHR_DEBUG_EVENTS that were timed on the GPU: marks, pushes, pops and ranges. */
export const IS_GPU_LABEL = 'eventClass IN (55, 56, 57, 63)';

export class Tables extends CuptiTables {
  /** What the export added to every time. It can take them past 2^53, so SQLite takes it off. */
  addedNs = 0n;

  timeCell(scan: Scan, column: string): Cell {
    return scan.cell(column, this.addedNs === 0n ? '$' : `$ - ${this.addedNs}`);
  }

  ownerCell(scan: Scan): () => Process {
    return this.processCell(scan, 'globalPid');
  }

  /** Global ids can pass 2^53, so SQLite splits them. */
  processCell(scan: Scan, column: string): () => Process {
    const key = scan.cell(column, '($ >> 24) & 0xFFFFFFFFFF');
    return () => this.session.process(key.number(0));
  }

  threadCell(scan: Scan): () => Thread {
    const process = this.processCell(scan, 'globalTid');
    const tid = scan.cell('globalTid', '$ & 0xFFFFFF');
    return () => process().thread(tid.number(0));
  }
}
