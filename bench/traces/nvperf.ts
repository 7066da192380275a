import { Random } from './random.ts';
import { TraceWriter } from './writer.ts';

const UNITS = 'sm dram lts l1tex pcie tpc gpc fe'.split(' ');
const FUNCTIONS = 'BeginSession DecodeCounters EvaluateMetrics EndPass'.split(' ');

/** The periodic sampler's CSV, with eight metrics. */
export function writeSampler(path: string, eventCount: number): void {
  const random = new Random(1);
  const metrics = UNITS.map((unit) => `${unit}__throughput.avg.pct_of_peak_sustained_elapsed`);
  const out = new TraceWriter(path, `StartTime, EndTime, Duration, ${metrics.join(', ')}\n`, '\n');
  for (let startNs = 1_772_668_799_120_000_000n; out.eventCount * UNITS.length < eventCount;) {
    const durNs = BigInt(random.between(99_000, 101_000));
    const times = [startNs, (startNs += durNs), durNs];
    out.event([...times, ...UNITS.map(() => random.between(0, 100))].join(', '));
  }
  out.close('\n');
}

/** A log whose records have times but no dates, so that it passes midnight unannounced. */
export function writeNvperfLog(path: string, eventCount: number): void {
  const random = new Random(1);
  const out = new TraceWriter(path, '', '\n');
  for (let nowMs = 86_000_000; out.eventCount < eventCount; nowMs += random.between(0, 5)) {
    const time = new Date(nowMs).toISOString().slice(11, 23).replace('.', ':');
    const severity = random.next() < 0.02 ? 'WRN' : 'INF';
    out.event(
      `NVPERF|${severity}|${time}|${random.pickSkewed(FUNCTIONS)} || pass ${random.between(1, 40)} of frame ${out.eventCount >> 6}`,
    );
  }
  out.close('\n');
}
