// The table of times by name.
import { sizesToOffsets } from '../../bytes/arrays.ts';
import type { Trace } from '../../trace/types.ts';
import { largest, percentiles } from '../order.ts';
import type { Work } from '../pacing.ts';
import { lastResult } from '../remembered.ts';
import { type Stretch, STRETCH_ROWS, stretchesIn } from '../scope.ts';
import type { GroupId, ShownName } from './groups.ts';
import { type NameScope, type Totals, totalsByName } from './totals.ts';

export const FIGURES = [
  'count',
  'totalNs',
  'selfNs',
  'meanNs',
  'medianNs',
  'p95Ns',
  'minNs',
  'maxNs',
] as const;
export type Figure = (typeof FIGURES)[number];

export interface StatisticsRequest {
  readonly scope: NameScope;
  readonly sortedBy: Figure;
  /** Totals take a fraction of the time, so the page shows them first. */
  readonly withoutPercentiles?: boolean;
  readonly most?: number;
}

export interface NameStatistics extends ShownName, Totals {
  readonly meanNs: number;
  readonly medianNs?: number;
  readonly p95Ns?: number;
}

export interface Statistics {
  /** Of all names, listed or not. */
  readonly count: number;
  readonly listed: Iterable<NameStatistics>;
}

const lastTotals = lastResult(totalsByName);

const lastPercentiles = lastResult(function* (trace, scope: NameScope) {
  const totals = yield* lastTotals(trace, scope);
  const present = totals.present();
  const next = new Uint32Array(totals.groups.names.length + 1);
  for (const group of present) next[group + 1] = totals.figure(group, 'count');
  sizesToOffsets(next);
  const grouped = new Float64Array(next.at(-1)!);
  const groupIds = new Uint32Array(STRETCH_ROWS);
  for (const stretch of stretchesIn(trace, scope)) {
    totals.groups.fill(stretch, groupIds);
    scatter(trace.ranges.durNs, stretch, groupIds, next, grouped);
    yield;
  }
  const [medianNs, p95Ns] = [new Float64Array(next.length), new Float64Array(next.length)];
  for (const group of present) {
    const durations = grouped.subarray(next[group] - totals.figure(group, 'count'), next[group]);
    [medianNs[group], p95Ns[group]] = percentiles(durations, [50, 95]);
    yield;
  }
  return { medianNs, p95Ns };
});

function scatter(
  durNs: Float64Array,
  { first, end }: Stretch,
  groupIds: Uint32Array,
  next: Uint32Array,
  into: Float64Array,
): void {
  for (let range = first; range < end; range++) into[next[groupIds[range - first]]++] = durNs[range];
}

/** The rows are made as they are read, since there may be millions. */
export function* statisticsOf(trace: Trace, request: StatisticsRequest): Work<Statistics> {
  const { scope, sortedBy, withoutPercentiles, most } = request;
  const totals = yield* lastTotals(trace, scope);
  const isSortedByPercentile = sortedBy === 'medianNs' || sortedBy === 'p95Ns';
  const spread =
    withoutPercentiles && !isSortedByPercentile ? undefined : yield* lastPercentiles(trace, scope);
  const meanNs = (group: GroupId) => totals.figure(group, 'totalNs') / totals.figure(group, 'count');
  function sortKey(group: GroupId): number {
    if (sortedBy === 'medianNs' || sortedBy === 'p95Ns') return spread![sortedBy][group];
    return sortedBy === 'meanNs' ? meanNs(group) : totals.figure(group, sortedBy);
  }
  const present = totals.present();
  const order = largest(Float64Array.from(present, sortKey), most);
  function* rows(): Generator<NameStatistics> {
    for (const place of order) {
      const group = present[place];
      yield {
        ...totals.groups.shown(group),
        ...totals.of(group),
        meanNs: meanNs(group),
        medianNs: spread?.medianNs[group],
        p95Ns: spread?.p95Ns[group],
      };
    }
  }
  return { count: present.length, listed: rows() };
}
