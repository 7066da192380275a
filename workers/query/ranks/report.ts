// How ranks keep step with each other. docs/ranks.md defines each figure.
import { greatest, least, median } from 'd3';
import { subtreeOf } from '../../trace/ancestry.ts';
import type { RangeIndex, TimeSpan, Trace, TrackId } from '../../trace/types.ts';
import { type DeviceTime, deviceTime } from '../gpu/device-time.ts';
import { gpuWorkIn } from '../gpu/work.ts';
import { largestOf } from '../order.ts';
import type { Work } from '../pacing.ts';
import { type Scope, trackMask } from '../scope.ts';
import { shortName } from '../short-name.ts';
import { firstViewOf } from '../summary.ts';
import { type BusyStrip, busyStripOf } from './busy-strip.ts';
import { type Collective, collectivesIn } from './collectives.ts';
import { ranksOf } from './ranks.ts';

export interface RankReport {
  readonly name: string;
  readonly track: TrackId;
  readonly fileKey?: string;
  readonly shiftNs: number;
  readonly time?: DeviceTime;
  readonly strip: BusyStrip;
  /** Its calls to collectives, and how many of them were found on another rank too. */
  readonly calls: number;
  readonly matchedCalls: number;
  /** The collectives that it reached last, and the sum of how late it was. */
  readonly timesLast: number;
  readonly lateNs: number;
}

export interface CollectiveReport extends TimeSpan {
  readonly name: string;
  readonly rankCount: number;
  readonly firstRank: string;
  readonly lastRank: string;
  /** From the first rank's start to the last one's. */
  readonly lateNs: number;
  /** From the first rank's end to the last one's. */
  readonly endSpreadNs: number;
  /** The last rank's call. */
  readonly range: RangeIndex;
}

export interface RanksReport {
  /** What the strips cover. */
  readonly span: TimeSpan;
  readonly ranks: readonly RankReport[];
  readonly collectiveCount: number;
  /** The median over the collectives: how well the ranks are aligned. */
  readonly endSpreadNs?: number;
  /** The latest first. */
  readonly collectives: readonly CollectiveReport[];
}

function timingOf(collective: Collective) {
  const [first, last] = [least, greatest].map((pick) => pick(collective, ({ startNs }) => startNs)!);
  const endNs = collective.at(-1)!.endNs;
  return {
    first,
    last,
    endNs,
    rankCount: collective.length,
    lateNs: last.startNs - first.startNs,
    endSpreadNs: endNs - collective[0].endNs,
  };
}

export function* ranksReportOf(trace: Trace, scope: Scope, most?: number): Work<RanksReport> {
  const all = yield* ranksOf(trace);
  const { callCounts, collectives } = yield* collectivesIn(trace, scope);
  const timings: ReturnType<typeof timingOf>[] = [];
  const tallies = callCounts.map((calls) => ({ calls, matchedCalls: 0, timesLast: 0, lateNs: 0 }));
  for (const collective of collectives) {
    const timing = timingOf(collective);
    timings.push(timing);
    for (const { rank } of collective) tallies[rank].matchedCalls++;
    if (timing.lateNs > 0) tallies[timing.last.rank].timesLast++;
    tallies[timing.last.rank].lateNs += timing.lateNs;
    yield;
  }

  const span = scope.within ?? firstViewOf(trace);
  const isWanted = trackMask(trace, scope);
  const work = new Map((yield* gpuWorkIn(trace, scope)).map((ops) => [ops.device, ops]));
  const ranks: RankReport[] = [];
  for (const [i, rank] of all.entries()) {
    const { name, track, file } = rank;
    if (!subtreeOf(trace, track).some(({ id }) => isWanted[id])) continue;
    const ops = work.get(track);
    const time = ops && (yield* deviceTime(trace, ops, scope.within));
    ranks.push({
      name,
      track,
      fileKey: file?.key,
      shiftNs: file?.shiftNs ?? 0,
      time,
      ...tallies[i],
      strip: yield* busyStripOf(trace, rank, ops, isWanted, span),
    });
  }

  const latest = (yield* largestOf(timings, ({ lateNs }) => lateNs, most)).map(
    ({ first, last, ...timing }) => {
      const label = trace.ranges.label[last.range];
      return {
        name: shortName(trace.labels.nameOf(label), trace.labels.styleOf(label).kind),
        startNs: first.startNs,
        ...timing,
        firstRank: all[first.rank].name,
        lastRank: all[last.rank].name,
        range: last.range,
      };
    },
  );
  return {
    span,
    ranks,
    collectiveCount: collectives.length,
    endSpreadNs: median(timings, ({ endSpreadNs }) => endSpreadNs),
    collectives: latest,
  };
}
