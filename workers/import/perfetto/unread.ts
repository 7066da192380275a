// Names the packets that are not track events. The numbers are the fields of trace_packet.proto.
import { Fields } from '../../bytes/protobuf.ts';
import type { Unread } from '../../trace/notices.ts';

/** Fields that are read, or that describe the packet or the recording rather than the program. */
const NOT_DATA = new Set([
  3, 6, 8, 10, 11, 12, 13, 33, 34, 35, 36, 41, 42, 43, 44, 45, 50, 51, 58, 59, 60, 67, 69, 72, 79, 87, 89, 90,
  98, 124, 126, 133,
]);

const NAMED_FIELDS: readonly (readonly [string, ...number[]])[] = [
  ['packets of kernel (ftrace) events', 1],
  ['lists of processes', 2, 122],
  ["packets of Chromium's older events and metadata", 5],
  ['packets of system and process statistics', 7, 9],
  ['packets of heap profiles', 37, 56, 74, 75],
  ['packets of battery and power readings', 38, 40],
  ['packets of Android logs', 39],
  ['packets of GPU counters', 52],
  ['packets of GPU render stages', 53],
  ['packets of CPU samples', 54, 66, 135],
  ['memory snapshots', 68, 73],
  ['packets of Android frame timelines', 76],
  ['packets of Windows (ETW) events', 95],
];
const NAME_OF_FIELD = new Map(
  NAMED_FIELDS.flatMap(([name, ...fields]) => fields.map((field) => [field, name] as const)),
);

const fields = new Fields();

export function noteUnreadPacket(bytes: Uint8Array, start: number, end: number, unread: Unread): void {
  fields.open(bytes, start, end);
  for (let tag; (tag = fields.nextTag()) !== 0;) {
    const field = tag >>> 3;
    if (!NOT_DATA.has(field)) unread.note(NAME_OF_FIELD.get(field) ?? `packets with field ${field}`);
  }
}
