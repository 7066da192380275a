import { viewOf, withRoom } from '../bytes/arrays.ts';
import { ByteTable, type PackedBytes } from '../bytes/byte-table.ts';
import { encodeText } from '../bytes/text.ts';
import type { ArgsPage, ArgsStore, Argument, RecordVisitor, SegmentId } from './args.ts';
import type { ArgsRef } from './types.ts';

// oxlint-disable-next-line no-control-regex -- no capture's own value looks like this
const NUMBER_PLACE = /^\x01(\d+)$/;
/** A shape is spelled in words whose low two bits say what each stands for. */
const [TABLE, SEGMENT, NUMBER] = [0, 1, 2];

export interface ShapeMember extends Argument {
  /** Which of a set's numbers is its value. `value` is then a stand-in. */
  readonly place?: number;
}

/**
 * Sets of arguments that differ only in their numbers have one shape, so that work on all of a capture's
 * arguments need decode each shape only once. `Plan` is what that work makes of a shape.
 */
export class ArgsShapes<Plan> implements RecordVisitor {
  /** Where each number of the set last read is spelled. */
  readonly numberBytes: Uint8Array[] = [];
  readonly numberStarts: number[] = [];
  readonly numberEnds: number[] = [];
  private numberCount = 0;
  private readonly shapes = new ByteTable();
  private readonly plans: Plan[] = [];
  private readonly tableIds = new Map<PackedBytes, number>();
  private words = new Uint32Array(64);
  private wordsView = viewOf(new Uint8Array(this.words.buffer));
  private wordCount = 0;

  constructor(
    private readonly store: ArgsStore,
    private readonly makePlan: (members: ShapeMember[]) => Plan,
  ) {
    for (const { segments } of store.pages)
      this.tableIds.set(segments, this.tableIds.get(segments) ?? this.tableIds.size);
  }

  /** The plan for a set's shape. */
  read(ref: ArgsRef): Plan {
    this.wordCount = this.numberCount = 0;
    this.store.visit(ref, this);
    const shape = this.shapes.intern(this.wordsView, 0, this.wordCount * 4, 0);
    return (this.plans[shape] ??= this.makePlan(this.membersOf(ref)));
  }

  part({ segments }: ArgsPage): void {
    this.addWord(this.tableIds.get(segments)! * 4 + TABLE);
  }

  segment(id: SegmentId): void {
    this.addWord(id * 4 + SEGMENT);
  }

  literal(records: Uint8Array, start: number, end: number): void {
    const place = this.numberCount++;
    this.numberBytes[place] = records;
    this.numberStarts[place] = start;
    this.numberEnds[place] = end;
    this.addWord(NUMBER);
  }

  private addWord(word: number): void {
    if (this.wordCount === this.words.length) {
      this.words = withRoom(this.words, this.wordCount + 1);
      this.wordsView = viewOf(new Uint8Array(this.words.buffer));
    }
    this.words[this.wordCount++] = word;
  }

  private membersOf(ref: ArgsRef): ShapeMember[] {
    let count = 0;
    return this.store
      .decode(ref, () => encodeText(`\x01${count++}`))
      .map((member) => {
        const place = member.isString ? undefined : NUMBER_PLACE.exec(member.value)?.[1];
        return place === undefined
          ? member
          : { key: member.key, value: '0', isString: false, place: Number(place) };
      });
  }
}
