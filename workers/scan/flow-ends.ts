// The ranges at the other ends of a range's flows.
import { lowerBound, upperBound } from '../bytes/arrays.ts';
import type { RangeIndex, Trace } from '../trace/types.ts';

export function sourcesOf({ flows: { byTarget } }: Trace, range: RangeIndex): Uint32Array {
  return byTarget.from.subarray(lowerBound(byTarget.to, range), upperBound(byTarget.to, range));
}

export function targetsOf({ flows: { bySource } }: Trace, range: RangeIndex): Uint32Array {
  return bySource.to.subarray(lowerBound(bySource.from, range), upperBound(bySource.from, range));
}
