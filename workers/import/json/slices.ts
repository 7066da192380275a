// A large file is scanned in slices at once. Each slice guesses where its first record starts; the guess is
// trusted only if the slice before it stopped at that very byte, and otherwise the slice is scanned again.
import type { ByteSource, Chunks } from '../../bytes/source.ts';
import { givingWay } from '../../give-way.ts';
import { type Part, TraceBuilder } from '../../trace/builder.ts';
import { trimRead } from '../../trace/trim.ts';
import type { TimeSpan } from '../../trace/types.ts';
import type { Slicing } from '../format.ts';
import type { JsonDialect } from './dialect.ts';
import { type Place, Walker, type WalkReport } from './walker.ts';
import { TextWindow } from './window.ts';

/** A slice's last record usually ends within this of the slice's own end. */
const OVERHANG_BYTES = 64 << 10;

export interface SliceJob {
  readonly dialect: string;
  readonly originSeconds: number;
  readonly start: number;
  readonly end: number;
  readonly from: Place | 'anywhere';
  readonly within?: TimeSpan;
}

export interface Stretch {
  readonly report: WalkReport;
  readonly facts: unknown;
}

export interface SliceResult extends Stretch {
  readonly part: Part;
}

export async function scanStretch(
  dialect: JsonDialect,
  chunks: Chunks,
  { originSeconds, start, end, from }: Omit<SliceJob, 'dialect'>,
  builder: TraceBuilder,
): Promise<Stretch> {
  const walker = new Walker(new TextWindow(chunks, start), dialect, builder, from);
  walker.stopAt = end;
  const sink = dialect.createSink(walker.record, builder, originSeconds);
  return { report: await walker.walk(sink), facts: sink.facts() };
}

export async function scanSlice(
  dialect: JsonDialect,
  source: ByteSource,
  job: SliceJob,
): Promise<SliceResult> {
  const builder = new TraceBuilder(job.within);
  const stretch = await scanStretch(
    dialect,
    givingWay(source.chunks(job.start, job.end + OVERHANG_BYTES)),
    job,
    builder,
  );
  trimRead(builder, true);
  // A slice with no events left has no use for its names and arguments either.
  const isSpent = job.within && !builder.holdsEvents;
  const { notices } = builder;
  const part = isSpent ? { ...new TraceBuilder().toPart(), notices: notices.list() } : builder.toPart();
  return { ...stretch, part };
}

/** Runs the jobs in order, each on whichever scanner comes free first. */
function runAll(jobs: readonly SliceJob[], scanners: ReturnType<Slicing['startScanners']>) {
  const settlers: ((result: Promise<SliceResult>) => void)[] = [];
  const results = jobs.map(() => new Promise<SliceResult>((resolve) => settlers.push(resolve)));
  let next = 0;
  for (const scan of scanners) {
    const scanNext = (): void => {
      const settle = settlers.shift();
      if (!settle) return;
      const result = scan(jobs[next++]);
      settle(result);
      result.then(scanNext, scanNext);
    };
    scanNext();
  }
  // The caller stops at the first failure, and never awaits the rest.
  for (const result of results) result.catch(() => {});
  return results;
}

export async function scanInSlices(
  dialect: JsonDialect,
  slicing: Slicing,
  originSeconds: number,
  builder: TraceBuilder,
  reportProgress: (fraction: number) => void,
): Promise<Stretch[]> {
  const { source, sliceBytes } = slicing;
  const jobs = Array.from({ length: Math.ceil(source.size / sliceBytes) }, (_, i): SliceJob => {
    const start = i * sliceBytes;
    return {
      dialect: dialect.name,
      originSeconds,
      start,
      end: start + sliceBytes,
      from: i ? 'anywhere' : 'outside',
      within: builder.within,
    };
  });
  const results = runAll(jobs, [
    ...slicing.startScanners(jobs.length - 1),
    (job) => scanSlice(dialect, source, job),
  ]);
  const stretches: Stretch[] = [];
  let resumeAt: number | undefined = 0;
  for (const [i, job] of jobs.entries()) {
    if (resumeAt === undefined) break;
    // A result that stayed in the list would keep its rows from being freed.
    const pending = results.shift()!;
    if (resumeAt >= job.end) continue;
    let result = await pending;
    const guessedRight = i === 0 || result.report.startedAt === resumeAt;
    if (!guessedRight)
      result = await scanSlice(dialect, source, { ...job, start: resumeAt, from: 'records' });
    builder.absorb(result.part);
    stretches.push({ report: result.report, facts: result.facts });
    resumeAt = result.report.stoppedAt;
    reportProgress(Math.min(job.end / source.size, 1));
  }
  return stretches;
}
