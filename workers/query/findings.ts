// The few things that cost a capture most, each with its evidence. src/findings.ts puts them into words.
import { greatest, sum } from 'd3';
import type { RangeIndex, TimeSpan, Trace } from '../trace/types.ts';
import { type DeviceTime, deviceTime } from './gpu/device-time.ts';
import { type IdleCause, type IdleGap, idlenessOf } from './gpu/idle-gaps.ts';
import { type DeviceName, deviceName } from './gpu/index.ts';
import { opsByName, type OpTotals } from './gpu/ops-by-name.ts';
import { gpuWorkIn, type Ops } from './gpu/work.ts';
import { activityOf, isCommunication, isIdleZone } from './kinds.ts';
import { type LockTotals, lockTotals } from './locks.ts';
import { nameGroupsOf, type ShownName } from './names/groups.ts';
import { NameTotals, type Totals } from './names/totals.ts';
import { largest } from './order.ts';
import type { Work } from './pacing.ts';
import { hasRanks } from './ranks/ranks.ts';
import { type CollectiveReport, ranksReportOf } from './ranks/report.ts';
import type { Scope } from './scope.ts';
import { stepsOf } from './steps.ts';
import { firstViewOf } from './summary.ts';

const MAX_FINDINGS = 7;
const MAX_CPU_NAMES = 2;
/** Of the time that a finding is measured against. */
const MIN_SHARE = 0.02;
/** Of the idle time. */
const MIN_CAUSE_SHARE = 0.1;
const MIN_STEPS = 4;

type Evidence =
  | {
      readonly type: 'idle';
      readonly device: DeviceName;
      readonly cause?: IdleCause;
      readonly longest: IdleGap;
    }
  | { readonly type: 'communication'; readonly device: DeviceName; readonly time: DeviceTime }
  | { readonly type: 'copies' | 'kernel'; readonly device: DeviceName; readonly top: OpTotals }
  | {
      readonly type: 'late-rank';
      readonly rank: string;
      readonly timesLast: number;
      readonly count: number;
      readonly worst: CollectiveReport;
    }
  | {
      readonly type: 'stutters';
      readonly name: string;
      readonly count: number;
      readonly of: number;
      readonly medianNs: number;
      readonly maxNs: number;
    }
  | { readonly type: 'lock'; readonly lock: LockTotals }
  | { readonly type: 'self-time'; readonly top: ShownName & Totals };

export type Finding = Evidence & {
  /** The time at stake, and the time that it is part of. */
  readonly costNs: number;
  readonly ofNs: number;
  /** The clearest case of it. */
  readonly range?: RangeIndex;
  readonly span?: TimeSpan;
};

/** Of many devices, each kind of finding is about the one where it is largest. */
function* gpuFindings(trace: Trace, scope: Scope): Work<Finding[]> {
  const timed: { ops: Ops; time: DeviceTime }[] = [];
  for (const ops of gpuWorkIn(trace, scope)) {
    timed.push({ ops, time: deviceTime(trace, ops, scope.within) });
    yield;
  }
  if (timed.length === 0) return [];
  function worst(costOf: (time: DeviceTime) => number) {
    const { ops, time } = greatest(timed, (one) => costOf(one.time))!;
    return { ops, time, found: { device: deviceName(trace, ops), costNs: costOf(time), ofNs: time.spanNs } };
  }
  const findings: Finding[] = [];

  const idle = worst(({ spanNs, busyNs }) => spanNs - busyNs);
  const { gaps, idleCauses } = yield* idlenessOf(trace, idle.ops);
  const cause = idleCauses.find(({ totalNs }) => totalNs >= idle.found.costNs * MIN_CAUSE_SHARE);
  const longest = cause?.longest ?? gaps.at(0);
  if (longest)
    findings.push({
      type: 'idle',
      ...idle.found,
      cause,
      longest,
      span: longest,
      range: longest.meanwhile?.range,
    });

  const exposed = worst(({ communicationNs, overlapNs }) => communicationNs - overlapNs);
  const collective = opsByName(trace, exposed.ops, scope.within).kernels.find(({ name }) =>
    isCommunication(name),
  );
  findings.push({ type: 'communication', ...exposed.found, time: exposed.time, range: collective?.slowest });
  yield;

  const copying = worst(({ copyNs }) => copyNs);
  const copy = opsByName(trace, copying.ops, scope.within).copies.at(0);
  if (copy) findings.push({ type: 'copies', ...copying.found, top: copy, range: copy.slowest });
  yield;

  const computing = worst(({ computeNs }) => computeNs);
  const top = opsByName(trace, computing.ops, scope.within).kernels.find(
    ({ name }) => !isCommunication(name),
  );
  if (top)
    findings.push({ type: 'kernel', ...computing.found, costNs: top.totalNs, top, range: top.slowest });
  return findings;
}

function* rankFindings(trace: Trace, scope: Scope, ofNs: number): Work<Finding[]> {
  if (!hasRanks(trace)) return [];
  const { ranks, collectives } = yield* ranksReportOf(trace, scope);
  const latest = greatest(ranks, ({ lateNs }) => lateNs);
  const worst = collectives.find(({ lastRank }) => lastRank === latest?.name);
  if (!latest || !worst) return [];
  const { name: rank, timesLast, matchedCalls: count, lateNs: costNs } = latest;
  return [
    { type: 'late-rank', rank, timesLast, count, worst, costNs, ofNs, range: worst.range, span: worst },
  ];
}

function stutterFindings(trace: Trace, scope: Scope): Finding[] {
  const steps = stepsOf(trace, scope);
  if (!steps || steps.ranges.length < MIN_STEPS || steps.stutters.length === 0) return [];
  const { name, durNs, ranges, stutters, percentiles } = steps;
  const medianNs = percentiles[0].durNs;
  const worst = greatest(stutters, (step) => durNs[step])!;
  const counts = { count: stutters.length, of: ranges.length };
  const costNs = sum(stutters, (step) => durNs[step] - medianNs);
  return [
    {
      type: 'stutters',
      name,
      ...counts,
      medianNs,
      maxNs: durNs[worst],
      costNs,
      ofNs: sum(durNs),
      range: ranges[worst],
    },
  ];
}

function lockFindings(trace: Trace, scope: Scope, ofNs: number): Finding[] {
  const lock = lockTotals(trace, scope).listed.at(0);
  return lock ? [{ type: 'lock', lock, costNs: lock.blockedNs, ofNs, range: lock.worst }] : [];
}

/** A name's time is shared among the tracks that have it, so that it compares with the others. */
function* cpuFindings(trace: Trace, { tracks }: Scope, within: TimeSpan): Work<Finding[]> {
  const { labels, ranges } = trace;
  const ofNs = within.endNs - within.startNs;
  const totals = yield* new NameTotals(trace, nameGroupsOf(trace, true)).add({ tracks, within }, within);
  const working = totals.present().filter((group) => {
    const style = labels.styleOf(ranges.label[totals.of(group).slowest]);
    return activityOf(style) === 'cpu' && !isIdleZone(totals.groups.names[group].name);
  });
  return largest(
    Float64Array.from(working, (group) => totals.figure(group, 'selfNs')),
    MAX_CPU_NAMES,
  ).map((place) => {
    const top = { ...totals.groups.shown(working[place]), ...totals.of(working[place]) };
    return { type: 'self-time', top, costNs: top.selfNs / top.trackCount, ofNs, range: top.slowest };
  });
}

/** The largest first. */
export function* findingsOf(trace: Trace, scope: Scope): Work<Finding[]> {
  const whole = scope.within ?? firstViewOf(trace);
  const wholeNs = whole.endNs - whole.startNs;
  const findings = [
    ...(yield* gpuFindings(trace, scope)),
    ...(yield* rankFindings(trace, scope, wholeNs)),
    ...(yield* cpuFindings(trace, scope, whole)),
    ...stutterFindings(trace, scope),
    ...lockFindings(trace, scope, wholeNs),
  ];
  return findings
    .filter(({ costNs, ofNs }) => costNs > 0 && costNs >= ofNs * MIN_SHARE)
    .toSorted((a, b) => b.costNs - a.costNs)
    .slice(0, MAX_FINDINGS);
}
