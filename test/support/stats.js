import { countsOf } from '../../workers/query/counts.ts';
import { statisticsOf } from '../../workers/query/names/statistics.ts';
import { finish } from '../../workers/query/pacing.ts';

/** What `rangescope stats --json` reports. */
export function statsOf(trace, { sortedBy = 'totalNs', ...scope } = {}) {
  const names = [...finish(statisticsOf(trace, { scope, sortedBy })).listed];
  return { counts: countsOf(trace), names, notices: trace.notices };
}
