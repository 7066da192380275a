import { DOT, ZERO } from '../../bytes/json-text.ts';
import type { Output } from '../output.ts';

/** Whether a reader that multiplies by 1,000 and drops the fraction, as Perfetto does, would lose a nanosecond. */
function readsShort(ns: number): boolean {
  return (ns / 1000) * 1000 < ns;
}

/** Writes whole nanoseconds. Where they would read short, a tenth more is added, which rounding takes off. */
export function writeMicroseconds(out: Output, ns: number): void {
  const whole = Math.floor(ns / 1000);
  const fraction = (ns - whole * 1000) | 0;
  out.integer(whole);
  if (fraction === 0) return;
  out.byte(DOT).lastDigits(fraction, 3);
  if (readsShort(ns) || readsShort(fraction)) out.byte(ZERO + 1);
}

/** Writes times from `zeroNs`, which may lie further back than a double can count in nanoseconds. */
export function writeTimestamp(out: Output, timeNs: number, zeroNs: number): void {
  if (timeNs - zeroNs <= Number.MAX_SAFE_INTEGER) return writeMicroseconds(out, timeNs - zeroNs);
  const ns = BigInt(timeNs) - BigInt(zeroNs);
  const fraction = Number(ns % 1000n);
  out.string(`${ns / 1000n}.`).lastDigits(fraction, 3);
  if (readsShort(fraction)) out.byte(ZERO + 1);
}
