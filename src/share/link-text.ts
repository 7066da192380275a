export function joined(...parts: readonly (number | string)[]): string {
  return parts.join('_');
}

/** Exactly `count` finite numbers, or nothing. */
export function numbersIn(text: string | null, count: number): number[] | undefined {
  const numbers = text?.split('_').map((part) => Number(part || NaN));
  return numbers?.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
}

export function isSpan(startNs: number, endNs: number): boolean {
  return startNs <= endNs && Number.isFinite(endNs - startNs);
}
