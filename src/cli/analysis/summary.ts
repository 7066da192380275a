import { type Finding, findingsOf } from '../../../workers/query/findings.ts';
import { finish } from '../../../workers/query/pacing.ts';
import { formatDuration, formatExact } from '../../format.ts';
import { NO_FINDINGS, wordingOf } from '../../reports/findings.ts';
import { harmless } from '../../reports/harmless.ts';
import { print } from '../terminal.ts';
import { jsonLine } from './json.ts';
import { type AnalysisFlags, openScope } from './open.ts';

const COST_CHARACTERS = 9;

export async function runSummary(inputs: readonly string[], flags: AnalysisFlags): Promise<void> {
  const { trace, scope } = await openScope(inputs, flags);
  const timeOf = ({ span, range }: Finding) => span?.startNs ?? trace.ranges.startNs[range!];
  const findings = finish(findingsOf(trace, scope)).map((finding) => {
    const { type, costNs, ofNs } = finding;
    return { type, costNs, ofNs, ...wordingOf(finding), atNs: timeOf(finding) };
  });
  if (flags.json) return print(jsonLine({ findings }));
  const paragraphs = findings.map(({ costNs, claim, evidence, atNs }) =>
    [
      `${formatDuration(costNs).padStart(COST_CHARACTERS)}  ${harmless(claim)}.\n`,
      `${' '.repeat(COST_CHARACTERS)}  ${harmless(evidence)} See ${formatExact(atNs)}.\n`,
    ].join(''),
  );
  return print([paragraphs.join('\n') || `${NO_FINDINGS}\n`]);
}
