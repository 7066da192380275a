import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { max, min } from 'd3';
import { TraceWriter } from './writer.ts';

/** Each copy's ids are this far from those of the one before, so that flows and launches stay within it. */
const ID_STEP = 1e8;

interface TraceEvent {
  readonly ph: string;
  readonly ts?: number;
  readonly dur?: number;
  readonly id?: number | string;
  readonly args?: { readonly correlation?: number };
}

/** Lays copies of a Trace Event JSON file, plain or gzipped, end to end in time. */
export function writeRepeated(path: string, source: string, copies: number): void {
  const bytes = readFileSync(source);
  const parsed = JSON.parse(String(source.endsWith('.gz') ? gunzipSync(bytes) : bytes));
  const { traceEvents, ...others } = Array.isArray(parsed) ? { traceEvents: parsed } : parsed;
  const events = traceEvents as TraceEvent[];
  const timed = events.filter(({ ph, ts }) => ph !== 'M' && ts);
  const periodUs =
    Math.ceil(max(timed, ({ ts, dur = 0 }) => +ts! + +dur)! - min(timed, ({ ts }) => +ts!)!) + 1;
  const out = new TraceWriter(path, `${JSON.stringify({ ...others, traceEvents: [] }).slice(0, -2)}\n`);
  for (const event of events) out.event(JSON.stringify(event));
  for (let copy = 1; copy < copies; copy++) {
    for (const event of timed) {
      const { ts, id, args } = event;
      const moved = {
        ts: +ts! + copy * periodUs,
        id: typeof id === 'number' ? id + copy * ID_STEP : id && `${id}.${copy}`,
        args: args?.correlation ? { ...args, correlation: args.correlation + copy * ID_STEP } : args,
      };
      out.event(JSON.stringify({ ...event, ...moved }));
    }
  }
  out.close('\n]}\n');
}
