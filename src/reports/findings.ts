// Findings in words, for the page and the command line.
import type { Finding } from '../../workers/query/findings.ts';
import type { IdleCause } from '../../workers/query/gpu/idle-gaps.ts';
import { formatCount, formatDuration, formatRate, formatShare, plural } from '../format.ts';
import { deviceTitle, NO_RANGE_NAME } from './gpu.ts';
import { titleOf } from './statistics.ts';

export const NO_FINDINGS = 'Nothing stands out: no one thing takes even 2% of the time.';

export interface Wording {
  readonly claim: string;
  readonly evidence: string;
}

/** Their time is the GPU's, and no work on the CPU would shorten it. */
const WAITS_FOR_GPU =
  /^((cuda|cu|hip)(Device|Ctx|Thread|Stream|Event)Synchronize|[cg]lFinish|clWaitForEvents|vk(WaitForFences|(Queue|Device)WaitIdle))/;

function countAndLongest(count: number, noun: string, longest: string): string {
  return plural(count, noun) + (count > 1 ? `, the longest of ${longest}` : '');
}

function causeOf(
  { shortName = NO_RANGE_NAME, thread, totalNs, longest: { meanwhile } }: IdleCause,
  idleNs: number,
): string {
  const how = totalNs > idleNs / 2 ? 'mostly' : `${formatShare(totalNs / idleNs)} of that`;
  const inside = meanwhile?.annotation === undefined ? '' : `, inside ${meanwhile.annotation}`;
  return `, ${how} while ${thread} was in ${shortName}${inside}`;
}

export function wordingOf(finding: Finding): Wording {
  const share = formatShare(finding.costNs / finding.ofNs);
  const [cost, whole] = [finding.costNs, finding.ofNs].map(formatDuration);
  switch (finding.type) {
    case 'idle': {
      const { device, cause, longest, costNs } = finding;
      const longestGap = formatDuration(longest.endNs - longest.startNs);
      const gaps = cause
        ? `That cause accounts for ${formatDuration(cause.totalNs)}, in ${countAndLongest(cause.count, 'gap', longestGap)}`
        : `No one cause stands out; the longest gap took ${longestGap}`;
      return {
        claim: `${device.label} is idle ${share} of the time${cause ? causeOf(cause, costNs) : ''}`,
        evidence: `Idle for ${cost} of ${whole} on ${deviceTitle(device)}. ${gaps}.`,
      };
    }
    case 'communication': {
      const { device, time } = finding;
      return {
        claim: `Communication with no compute beside it takes ${share} of the time on ${device.label}`,
        evidence: `${cost} of ${whole} on ${deviceTitle(device)}. Compute overlaps ${formatShare(time.overlapNs / time.communicationNs)} of its ${formatDuration(time.communicationNs)} of communication.`,
      };
    }
    case 'copies': {
      const { device, top } = finding;
      const rate = top.bytesPerSecond === undefined ? '' : `, at ${formatRate(top.bytesPerSecond)}`;
      return {
        claim: `Copies take ${share} of the time on ${device.label}`,
        evidence: `${cost} of ${whole} on ${deviceTitle(device)}. ${top.shortName} takes most: ${formatDuration(top.totalNs)}${rate}.`,
      };
    }
    case 'kernel': {
      const { device, top } = finding;
      return {
        claim: `One ${top.kind} takes ${share} of the time on ${device.label}: ${top.shortName}`,
        evidence: `${cost} of ${whole} on ${deviceTitle(device)}, over ${plural(top.count, 'run')}.`,
      };
    }
    case 'late-rank': {
      const { rank, timesLast, count, worst } = finding;
      return {
        claim: `${rank} keeps the others waiting: it comes last to ${formatCount(timesLast)} of ${plural(count, 'collective')}`,
        evidence: `${cost} late in all, of ${whole}. At worst it came ${formatDuration(worst.lateNs)} after ${worst.firstRank}.`,
      };
    }
    case 'stutters': {
      const { name, count, of, medianNs, maxNs } = finding;
      return {
        claim: `${name} takes over twice its median time in ${formatCount(count)} of ${formatCount(of)} cases`,
        evidence: `They lose ${cost} of ${whole}. The median is ${formatDuration(medianNs)} and the longest ${formatDuration(maxNs)}.`,
      };
    }
    case 'lock': {
      const { name, blocked, longestWaitNs } = finding.lock;
      return {
        claim: `Threads wait ${cost} for the lock ${name}`,
        evidence: `${cost} of ${whole}, in ${countAndLongest(blocked, 'wait', formatDuration(longestWaitNs))}.`,
      };
    }
    case 'self-time': {
      const { top } = finding;
      const where = top.trackCount > 1 ? `, on average over its ${formatCount(top.trackCount)} tracks` : '';
      const name = titleOf(top) || 'A range with no name';
      return {
        claim: WAITS_FOR_GPU.test(name)
          ? `The CPU waits for the GPU ${share} of the time, in ${name}${where}`
          : `${name} itself takes ${share} of the time on the CPU${where}`,
        evidence: `${cost} of ${whole}, not counting what is nested in it on its track, in ${countAndLongest(top.count, 'run', formatDuration(top.maxNs))}.`,
      };
    }
  }
}
