import { Random } from './random.ts';
import { earliest, timestamp, TraceWriter } from './writer.ts';

export const STEMS = 'gemm attn norm copy load sync step mlp fft halo pack sort'.split(' ');
export const NAMES = Array.from({ length: 8 }, (_, i) => STEMS.map((stem) => stem + i)).flat();

type WriteEdge = (phase: 'B' | 'E', name: string, tid: number, timeNs: number) => void;

export const TIDS = [1, 2, 3, 4, 5, 6, 7, 8];

export function writeRanges(
  out: { readonly eventCount: number },
  eventCount: number,
  writeEdge: WriteEdge,
): void {
  const random = new Random(1);
  const threads = TIDS.map((tid, i) => ({ tid, nowNs: i * 1000 }));

  function range(thread: (typeof threads)[number], depth: number): void {
    const name = random.pickSkewed(NAMES);
    const edge = (phase: 'B' | 'E', afterNs: number) =>
      writeEdge(phase, name, thread.tid, (thread.nowNs += afterNs));
    edge('B', random.gapNs());
    for (let left = depth < 6 ? random.between(depth ? 0 : 1, 3) : 0; left > 0; left--)
      range(thread, depth + 1);
    edge('E', Math.floor(600 * 50 ** random.next()));
  }

  while (out.eventCount < eventCount) {
    const thread = earliest(threads);
    range(thread, 0);
    if (random.next() < 0.01) thread.nowNs += random.between(200_000, 3_000_000);
  }
}

/** One short B or E event a line, with no arguments: the most events to a byte. */
export function writeCompact(path: string, eventCount: number): void {
  const out = new TraceWriter(path, '{"traceEvents":[\n');
  out.metadata('process_name', 1, 0, { name: 'app' });
  for (const tid of TIDS) out.metadata('thread_name', 1, tid, { name: `worker ${tid}` });
  writeRanges(out, eventCount, (phase, name, tid, timeNs) =>
    out.event(`{"name":"${name}","ph":"${phase}","pid":1,"tid":${tid},"ts":${timestamp(timeNs)}}`),
  );
  out.close('\n]}\n');
}

/** The same ranges, as NVTX pushes and pops in an event stream. */
export function writeCompactStream(path: string, eventCount: number): void {
  const out = new TraceWriter(path, '{"ev":"rangescope","version":1}\n', '\n');
  writeRanges(out, eventCount, (phase, name, tid, timeNs) => {
    const where = `"t":${timeNs},"pid":1,"tid":${tid}`;
    out.event(phase === 'B' ? `{"ev":"push",${where},"name":"${name}"}` : `{"ev":"pop",${where}}`);
  });
  out.close('\n');
}
