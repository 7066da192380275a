import { greatest } from 'd3';
import { type Job, jobsIn, mainJobsAmong } from '../../model/jobs.ts';
import { enclosingTrack } from '../../trace/ancestry.ts';
import { overlapOf } from '../../trace/spans.ts';
import type { Trace } from '../../trace/types.ts';
import type { Work } from '../pacing.ts';
import { areSeparateRuns, type LateRank, lateRankIn } from '../ranks/lateness.ts';
import type { Scope } from '../scope.ts';

export interface Subject {
  readonly job: Job;
  /** How many do the run's work, this one included. */
  readonly jobCount: number;
  readonly isOneOfRuns: boolean;
  readonly late?: LateRank;
}

/** The job whose critical path is the run's: the rank that the others wait for, or else the one that takes longest. */
export function* subjectOf(trace: Trace, scope: Scope): Work<Subject | undefined> {
  const all = yield* jobsIn(trace, scope);
  const active = all.filter(({ span }) => !scope.within || overlapOf(span, scope.within));
  const jobs = mainJobsAmong(active.length > 0 ? active : all);
  if (jobs.length === 0) return undefined;
  const late = yield* lateRankIn(trace, scope);
  const isLate = ({ track, devices }: Job) =>
    late !== undefined &&
    (devices.some(({ device }) => device === late.track) ||
      track === enclosingTrack(trace, late.track, 'process'));
  const isOneOfRuns = jobs.some(({ file }) => file !== jobs[0].file) && areSeparateRuns(trace);
  const job =
    jobs.find(isLate) ?? (isOneOfRuns ? jobs[0] : greatest(jobs, ({ span }) => span.endNs - span.startNs)!);
  return { job, jobCount: jobs.length, isOneOfRuns, late };
}
