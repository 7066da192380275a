// When a report's session started, in nanoseconds since 1970. A report gives it as links between numbered
// clocks, and the links to follow are those that give its export's `utcEpochNs`.
import { forEachRepeated, Message } from '../../../bytes/protobuf.ts';

function bytesOf(message: Message, field: number): Uint8Array {
  return message.bytes.subarray(message.startOf(field), message.endOf(field));
}

function inner(message: Message, field: number): Message {
  return new Message().readField(message, field);
}

function bigintOf(message: Message, field: number): bigint {
  return (BigInt(message.high(field)) << 32n) | BigInt(message.low(field));
}

/** Up to 2025, from the first metadata frame. */
export function startInMetadata(frame: Uint8Array): bigint | undefined {
  const offsets = new Map<string, bigint>();
  forEachRepeated(bytesOf(new Message().read(frame), 16), 1, (link) => {
    if (link.text(6) === 'Offset' && /^-?\d{1,20}$/.test(link.text(5)))
      offsets.set(`${link.number(1)} ${link.number(2)}`, BigInt(link.text(5)));
  });
  const path = ['7 1', '1 3', '3 9'];
  if (!path.every((link) => offsets.has(link))) return undefined;
  return BigInt.asIntN(64, -path.reduce((sum, link) => sum + offsets.get(link)!, 0n));
}

/** From 2026 on. Each clock has an id of 16 bytes and a kind, and each link has two readings. */
export function startInTimeConversion(section: Uint8Array): bigint | undefined {
  const whole = new Message().read(section);
  const idOf = (message: Message, field: number) => bytesOf(message, field).join();
  const kinds = new Map<string, number>();
  forEachRepeated(bytesOf(whole, 1), 1, (clock) => kinds.set(idOf(clock, 1), clock.number(2)));
  const links = new Map<string, readonly [bigint, bigint]>();
  forEachRepeated(bytesOf(whole, 2), 1, (link) => {
    const readings = inner(inner(link, 3), 1);
    const between = `${kinds.get(idOf(link, 1))} ${kinds.get(idOf(link, 2))}`;
    links.set(between, [bigintOf(readings, 1), bigintOf(readings, 2)]);
  });
  // The second is Windows's.
  const [toUtc, session] = [links.get('11 7') ?? links.get('11 10'), links.get('15 14')];
  return toUtc && session && BigInt.asIntN(64, toUtc[0] - toUtc[1] + session[0]);
}
