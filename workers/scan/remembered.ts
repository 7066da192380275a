import type { Trace } from '../trace/types.ts';
import type { Work } from './pacing.ts';

/** Makes something of a trace the first time that it is needed. */
export function perTrace<Value>(make: (trace: Trace) => Value): (trace: Trace) => Value {
  const made = new WeakMap<Trace, Value>();
  return (trace) => made.get(trace) ?? made.set(trace, make(trace)).get(trace)!;
}

/** Keeps the last result, so that sorting it or looking closer does not work it out again. */
export function lastResult<Request extends unknown[], Result>(
  start: (trace: Trace, ...request: Request) => Work<Result>,
) {
  const last = new WeakMap<Trace, { key: string; result: Result }>();
  return function* (trace: Trace, ...request: Request): Work<Result> {
    const key = JSON.stringify(request);
    if (last.get(trace)?.key !== key) last.set(trace, { key, result: yield* start(trace, ...request) });
    return last.get(trace)!.result;
  };
}
