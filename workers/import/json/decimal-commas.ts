// A program that runs in a German or French locale prints 0.25 as `0,25`, in JSON too.
import { COLON, COMMA, DOT, FAILED, isDigit, type JsonText, QUOTE } from '../../bytes/json-text.ts';

const MINUS = 0x2d;

function digitsEnd(bytes: Uint8Array, at: number): number {
  while (isDigit(bytes[at])) at++;
  return at;
}

function isCommaInNumber(bytes: Uint8Array, at: number): boolean {
  return bytes[at] === COMMA && isDigit(bytes[at - 1]) && isDigit(bytes[at + 1]);
}

/**
 * Turns the decimal commas of members' values into points, in place, and returns whether it found any. A key must
 * follow a member's comma, so a digit there can mean nothing else. In a list it could, and lists are left alone.
 */
export function repairDecimalCommas(text: JsonText, start: number, end: number): boolean {
  const { bytes } = text;
  const commas: number[] = [];
  for (let at = start; at !== FAILED && at < end;) {
    if (bytes[at] === QUOTE) at = text.stringEnd(at);
    else if (bytes[at++] === COLON) {
      at = text.skipSpace(at);
      at = digitsEnd(bytes, bytes[at] === MINUS ? at + 1 : at);
      if (!isCommaInNumber(bytes, at)) continue;
      // In `1,234,567` they group thousands, and so they may in this record's `1,234`.
      if (isCommaInNumber(bytes, digitsEnd(bytes, at + 1))) return false;
      commas.push(at);
    }
  }
  for (const at of commas) bytes[at] = DOT;
  return commas.length > 0;
}
