import { format, sum } from 'd3';
import type { Alignment } from '../../workers/query/ranks/alignment.ts';
import type { RankReport, RanksReport } from '../../workers/query/ranks/report.ts';
import { formatCount, formatDuration, formatPercent, plural } from '../format.ts';

export type AlignedBy = Alignment | 'offsets';

export const ALIGNMENT_TITLES: Readonly<Record<AlignedBy, string>> = {
  clock: 'wall clock',
  collectives: 'the ends of collectives',
  start: 'start',
  offsets: 'offsets',
};

export const RANK_COLUMNS = ['Busy', 'Overlap', 'Matched', 'Last in', 'Late by'];

export function rankCells({ time, calls, matchedCalls, timesLast, lateNs }: RankReport): string[] {
  return [
    time ? formatPercent(time.busyNs / time.spanNs || 0) : '–',
    time?.communicationNs ? format('.2%')(time.overlapNs / time.communicationNs) : '–',
    calls > 0 ? `${formatCount(matchedCalls)} of ${formatCount(calls)}` : '–',
    matchedCalls > 0 ? formatCount(timesLast) : '–',
    timesLast > 0 ? formatDuration(lateNs) : '–',
  ];
}

/** Ends further apart than this, or under half the calls matched, suggest that the clocks differ. */
const GOOD_FIT_NS = 1e6;

/** How well the ranks are aligned. */
export function fitOf({ ranks, collectiveCount, endSpreadNs }: RanksReport, alignedBy: AlignedBy): string {
  if (ranks.filter(({ calls }) => calls > 0).length < 2)
    return 'There are no shared collectives to check that by.';
  const fit =
    endSpreadNs === undefined
      ? 'No collectives line up.'
      : `${plural(collectiveCount, 'collective')} matched; typically their ends lie ${formatDuration(endSpreadNs)} apart.`;
  const isPoor =
    (endSpreadNs ?? Infinity) > GOOD_FIT_NS ||
    sum(ranks, ({ calls, matchedCalls }) => matchedCalls * 2 - calls) < 0;
  const canImprove = alignedBy !== 'collectives' && ranks.some(({ fileKey }) => fileKey);
  return isPoor && canImprove ? `${fit} Aligning by collectives may fit better.` : fit;
}
