import { bytesAt } from '../bytes/byte-table.ts';
import { isDigit } from '../bytes/json-text.ts';
import type { Labels } from '../trace/labels.ts';
import type { Kind, LabelId } from '../trace/types.ts';
import { isCommunication, isIdleZone } from './kinds.ts';

/** Ranges of different families never share a colour. */
export type Family = 'annotation' | 'call' | 'compute' | 'communication' | 'copy' | 'waiting' | 'trouble';

/** How to colour a range. The page turns it into a colour of the current theme. */
export interface Paint {
  readonly family: Family;
  /** Picks among the family's colours; the same for the same name in any capture. */
  readonly shade: number;
  /** 0xRRGGBB, when the capture gives one. */
  readonly colour?: number;
  readonly isUnfinished: boolean;
}

export type PaintId = number;

const SHADES = 60;
const FAMILY_OF_KIND: Record<Kind, Family> = {
  nvtx: 'annotation',
  cpu: 'annotation',
  gpu: 'annotation',
  openacc: 'annotation',
  api: 'call',
  graphics: 'call',
  library: 'call',
  kernel: 'compute',
  graph: 'compute',
  mpi: 'communication',
  memcpy: 'copy',
  memset: 'copy',
  os: 'waiting',
  sync: 'waiting',
  overhead: 'waiting',
  lock: 'call',
  frame: 'annotation',
  submit: 'call',
  pause: 'waiting',
  log: 'waiting',
};

/** Leaves out digits, so that `step 1` and `step 2` match. */
function shadeOf(name: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) if (!isDigit(name[i])) hash = Math.imul(hash ^ name[i], 0x01000193);
  return ((hash ^ (hash >>> 16)) >>> 0) % SHADES;
}

/** Works out each label's paint when it is first drawn. */
export class Paints {
  readonly list: Paint[] = [];
  private readonly idByKey = new Map<string, PaintId>();
  /** Plus one; 0 is not yet known. */
  private readonly idOfLabel: Uint32Array;
  private readonly names;

  constructor(private readonly labels: Labels) {
    this.idOfLabel = new Uint32Array(labels.size);
    this.names = labels.names.packed();
  }

  idOf(label: LabelId): PaintId {
    return (this.idOfLabel[label] ||= this.newId(label) + 1) - 1;
  }

  of(label: LabelId): Paint {
    return this.list[this.idOf(label)];
  }

  private newId(label: LabelId): PaintId {
    const { kind, colour, flaw, lock, severity } = this.labels.styleOf(label);
    let family = FAMILY_OF_KIND[kind];
    if (kind === 'kernel' && isCommunication(this.labels.nameOf(label))) family = 'communication';
    if (kind === 'cpu' && isIdleZone(this.labels.nameOf(label))) family = 'waiting';
    if (lock?.state === 'waiting') family = 'waiting';
    if (severity === 'warning') family = 'copy';
    const isTrouble =
      lock?.state === 'blocked' || flaw === 'no-gpu-time' || severity === 'error' || severity === 'fatal';
    if (isTrouble) family = 'trouble';
    const shade = colour === undefined ? shadeOf(bytesAt(this.names, this.labels.nameIds[label])) : 0;
    const key = `${family} ${shade} ${colour} ${flaw}`;
    if (!this.idByKey.has(key)) {
      this.idByKey.set(
        key,
        this.list.push({ family, shade, colour, isUnfinished: flaw === 'unfinished' }) - 1,
      );
    }
    return this.idByKey.get(key)!;
  }
}
