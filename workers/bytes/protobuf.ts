import { viewOf } from './arrays.ts';
import { Malformed } from './malformed.ts';
import { decodeText } from './text.ts';

const VARINT = 0;
const FIXED_64 = 1;
const DELIMITED = 2;
const FIXED_32 = 5;

/** Reads varints of up to 64 bits, exactly, as two 32-bit halves. */
export class VarintReader {
  low = 0;
  high = 0;

  constructor(
    public bytes: Uint8Array,
    public at = 0,
  ) {}

  /** Reads one varint as a signed 64-bit number, exact up to 2^53. */
  next(): number {
    this.skipVarint();
    return this.high * 2 ** 32 + (this.low >>> 0);
  }

  /** Passes one varint, leaving it in `low` and `high`. It is small, so that it is inlined. */
  protected skipVarint(): void {
    const byte = this.bytes[this.at];
    if (byte < 128) {
      this.at++;
      this.low = byte;
      this.high = 0;
    } else {
      this.skipLongVarint();
    }
  }

  private skipLongVarint(): void {
    const { bytes } = this;
    let at = this.at;
    let low = 0;
    let high = 0;
    for (let shift = 0; ; shift += 7) {
      if (at >= bytes.length || shift > 63) throw new Malformed('varint overrun');
      const byte = bytes[at++];
      if (shift < 32) low |= (byte & 127) << shift;
      if (shift === 28) high = (byte & 127) >> 4;
      else if (shift > 28) high |= (byte & 127) << (shift - 32);
      if (byte < 128) break;
    }
    this.at = at;
    this.low = low;
    this.high = high;
  }
}

/** A field's tag is its number and its wire type. */
export const varintTag = (field: number) => field * 8 + VARINT;
export const fixed64Tag = (field: number) => field * 8 + FIXED_64;
export const delimitedTag = (field: number) => field * 8 + DELIMITED;

const wide = new DataView(new ArrayBuffer(8));

/** The 8 bytes of a 64-bit value, little-endian. They are valid until the next call. */
export function wideBytes(high: number, low: number): DataView {
  wide.setInt32(0, low, true);
  wide.setInt32(4, high, true);
  return wide;
}

/** Walks a message's fields in order. The current value is in `low` and `high`, or from `start` to `end`. */
export class Fields extends VarintReader {
  view = viewOf(this.bytes);
  start = 0;
  end = 0;
  private limit = 0;

  constructor() {
    super(new Uint8Array());
  }

  open(bytes: Uint8Array, start = 0, end = bytes.length): this {
    if (bytes !== this.bytes) {
      this.bytes = bytes;
      this.view = viewOf(bytes);
    }
    this.at = start;
    this.limit = end;
    return this;
  }

  /** Opens the message in `parent`'s current field. */
  enter(parent: Fields): this {
    return this.open(parent.bytes, parent.start, parent.end);
  }

  /** Moves to the next field, and returns its tag, or 0 after the last. */
  nextTag(): number {
    if (this.at >= this.limit) return 0;
    this.skipVarint();
    const tag = this.low;
    if (tag >>> 3 === 0) throw new Malformed('field 0');
    this.readValue(tag & 7);
    return tag;
  }

  /** Calls `visit` at each value of a repeated number, whether or not the current field packs several. */
  forEachValue(tag: number, unpackedTag: number, visit: () => void): void {
    if (tag === unpackedTag) return visit();
    if ((tag & 7) !== DELIMITED) throw new Malformed('wire type');
    const { limit, end } = this;
    for (this.at = this.start, this.limit = end; this.at < end; visit()) this.readValue(unpackedTag & 7);
    this.limit = limit;
  }

  /** A whole number, signed, exact up to 2^53. */
  number(): number {
    return this.high * 2 ** 32 + (this.low >>> 0);
  }

  double(): number {
    return wideBytes(this.high, this.low).getFloat64(0, true);
  }

  text(): string {
    return decodeText(this.bytes, this.start, this.end);
  }

  private readValue(wireType: number): void {
    if (wireType === VARINT) {
      this.skipVarint();
    } else if (wireType === DELIMITED) {
      this.skipVarint();
      if (this.high !== 0 || this.low < 0 || this.low > this.limit) throw new Malformed('field overrun');
      this.start = this.at;
      this.end = this.at += this.low;
    } else {
      this.readFixed(wireType);
    }
    if (this.at > this.limit) throw new Malformed('field overrun');
  }

  private readFixed(wireType: number): void {
    if (wireType !== FIXED_64 && wireType !== FIXED_32) throw new Malformed('wire type');
    const { at, view } = this;
    this.at += wireType === FIXED_64 ? 8 : 4;
    if (this.at > this.limit) return;
    this.low = view.getInt32(at, true);
    this.high = wireType === FIXED_64 ? view.getInt32(at + 4, true) : 0;
  }
}

const MAX_FIELD = 255;

/**
 * One protobuf message, decoded into reusable slots: the last value of each field numbered up to 255.
 * Reading a million messages allocates nothing.
 */
export class Message {
  private readonly fields = new Fields();
  /** A varint's halves, or the start and end of delimited bytes. */
  private readonly lows = new Int32Array(MAX_FIELD + 1);
  private readonly highs = new Int32Array(MAX_FIELD + 1);
  /** A field is present when its stamp is the current one, negated for delimited bytes. */
  private readonly stamps = new Int32Array(MAX_FIELD + 1);
  private stamp = 0;

  get bytes(): Uint8Array {
    return this.fields.bytes;
  }

  get view(): DataView {
    return this.fields.view;
  }

  /** Decodes the bytes. `onDelimited` sees every delimited field in turn, which serves repeated ones. */
  read(bytes: Uint8Array, start = 0, end = bytes.length, onDelimited?: (field: number) => void): this {
    const { lows, highs, stamps } = this;
    const fields = this.fields.open(bytes, start, end);
    const stamp = ++this.stamp;
    for (let tag; (tag = fields.nextTag()) !== 0;) {
      const slot = tag >>> 3 <= MAX_FIELD ? tag >>> 3 : 0;
      if ((tag & 7) === DELIMITED) {
        lows[slot] = fields.start;
        highs[slot] = fields.end;
        stamps[slot] = -stamp;
        onDelimited?.(slot);
      } else {
        lows[slot] = fields.low;
        highs[slot] = fields.high;
        stamps[slot] = stamp;
      }
    }
    return this;
  }

  /** Decodes the message held in one of `parent`'s fields; an absent field gives an empty message. */
  readField(parent: Message, field: number, onDelimited?: (field: number) => void): this {
    return this.read(parent.bytes, parent.startOf(field), parent.endOf(field), onDelimited);
  }

  has(field: number): boolean {
    return Math.abs(this.stamps[field]) === this.stamp;
  }

  /** A whole number, signed, exact up to 2^53. */
  number(field: number, absent = 0): number {
    if (this.stamps[field] !== this.stamp) return absent;
    return this.highs[field] * 2 ** 32 + (this.lows[field] >>> 0);
  }

  low(field: number): number {
    return this.stamps[field] === this.stamp ? this.lows[field] >>> 0 : 0;
  }

  high(field: number): number {
    return this.stamps[field] === this.stamp ? this.highs[field] >>> 0 : 0;
  }

  startOf(field: number): number {
    return this.stamps[field] === -this.stamp ? this.lows[field] : 0;
  }

  endOf(field: number): number {
    return this.stamps[field] === -this.stamp ? this.highs[field] : 0;
  }

  text(field: number): string {
    return decodeText(this.bytes, this.startOf(field), this.endOf(field));
  }
}

/** Calls `visit` with each message in a repeated field. The message is reused from call to call. */
export function forEachRepeated(bytes: Uint8Array, field: number, visit: (entry: Message) => void): void {
  const list = new Message();
  const entry = new Message();
  list.read(bytes, 0, bytes.length, (found) => {
    if (found === field) visit(entry.readField(list, field));
  });
}
