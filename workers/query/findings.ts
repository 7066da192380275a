// The few things that cost a capture most, each with its evidence. src/reports/findings.ts puts them into words.
import { greatest, sum } from 'd3';
import type { RangeIndex, TimeSpan, Trace, TrackId } from '../trace/types.ts';
import { type DeviceTime, deviceTime } from './gpu/device-time.ts';
import { type IdleCause, type IdleGap, idlenessOf } from './gpu/idle-gaps.ts';
import { type DeviceName, deviceName } from './gpu/index.ts';
import { opsByName, type OpTotals } from './gpu/ops-by-name.ts';
import { gpuWorkIn, type Ops } from './gpu/work.ts';
import { activityOf, isCommunication, isIdleZone } from './kinds.ts';
import { type LockTotals, lockTotals } from './locks.ts';
import { type GroupId, nameGroupsOf, type ShownName } from './names/groups.ts';
import { NameTotals, type Totals } from './names/totals.ts';
import type { Work } from './pacing.ts';
import { lateRankIn } from './ranks/lateness.ts';
import type { CollectiveReport } from './ranks/report.ts';
import { lastResult } from './remembered.ts';
import type { Scope } from './scope.ts';
import { stepsOf } from './steps.ts';
import { firstViewOf } from './summary.ts';

const MAX_FINDINGS = 7;
const MAX_CPU_NAMES = 2;
/** Enough to leave that many once the names for idling and for sums are passed over. */
const CPU_CANDIDATES = 200;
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
  for (const ops of yield* gpuWorkIn(trace, scope))
    timed.push({ ops, time: yield* deviceTime(trace, ops, scope.within) });
  if (timed.length === 0) return [];
  function worst(costOf: (time: DeviceTime) => number) {
    const { ops, time } = greatest(timed, (one) => costOf(one.time))!;
    return { ops, time, found: { device: deviceName(trace, ops), costNs: costOf(time), ofNs: time.spanNs } };
  }
  const byName = lastResult((_, device: TrackId) =>
    opsByName(trace, timed.find(({ ops }) => ops.device === device)!.ops, scope.within),
  );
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
  const collective = (yield* byName(trace, exposed.ops.device)).kernels.find(({ name }) =>
    isCommunication(name),
  );
  findings.push({ type: 'communication', ...exposed.found, time: exposed.time, range: collective?.slowest });

  const copying = worst(({ copyNs }) => copyNs);
  const copy = (yield* byName(trace, copying.ops.device)).copies.at(0);
  if (copy) findings.push({ type: 'copies', ...copying.found, top: copy, range: copy.slowest });

  const computing = worst(({ computeNs }) => computeNs);
  const top = (yield* byName(trace, computing.ops.device)).kernels.find(({ name }) => !isCommunication(name));
  if (top)
    findings.push({ type: 'kernel', ...computing.found, costNs: top.totalNs, top, range: top.slowest });
  return findings;
}

function* rankFindings(trace: Trace, scope: Scope, ofNs: number): Work<Finding[]> {
  const late = yield* lateRankIn(trace, scope);
  if (!late) return [];
  const { rank, timesLast, count, worst, lateNs: costNs } = late;
  return [
    { type: 'late-rank', rank, timesLast, count, worst, costNs, ofNs, range: worst.range, span: worst },
  ];
}

function* stutterFindings(trace: Trace, scope: Scope): Work<Finding[]> {
  const steps = yield* stepsOf(trace, scope);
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

function* lockFindings(trace: Trace, scope: Scope, ofNs: number): Work<Finding[]> {
  const lock = (yield* lockTotals(trace, scope)).listed.at(0);
  return lock ? [{ type: 'lock', lock, costNs: lock.blockedNs, ofNs, range: lock.worst }] : [];
}

/** Clang draws the sum of each kind of work as a range, on a thread of its own. */
function isClangTotal({ args, ranges }: Trace, name: string, range: RangeIndex): boolean {
  return name.startsWith('Total ') && args.decode(ranges.args[range]).some(({ key }) => key === 'avg ms');
}

/** A name's time is shared among the tracks that have it, so that it compares with the others. */
function* cpuFindings(trace: Trace, { tracks }: Scope, within: TimeSpan): Work<Finding[]> {
  const { labels, ranges } = trace;
  const ofNs = within.endNs - within.startNs;
  const totals = yield* new NameTotals(trace, nameGroupsOf(trace, true)).add({ tracks, within }, within);
  const isWork = (group: GroupId) =>
    activityOf(labels.styleOf(ranges.label[totals.of(group).slowest])) === 'cpu';
  const longest = yield* totals.largest(
    (group) => (isWork(group) ? totals.figure(group, 'selfNs') : NaN),
    CPU_CANDIDATES,
  );
  const working = longest.filter((group) => {
    const { name } = totals.groups.nameOf(group);
    return !isIdleZone(name) && !isClangTotal(trace, name, totals.of(group).slowest);
  });
  return working.slice(0, MAX_CPU_NAMES).map((group) => {
    const top = { ...totals.groups.shown(group), ...totals.of(group) };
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
    ...(yield* stutterFindings(trace, scope)),
    ...(yield* lockFindings(trace, scope, wholeNs)),
  ];
  return findings
    .filter(({ costNs, ofNs }) => costNs > 0 && costNs >= ofNs * MIN_SHARE)
    .toSorted((a, b) => b.costNs - a.costNs)
    .slice(0, MAX_FINDINGS);
}
