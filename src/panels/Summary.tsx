import { type CSSProperties, useCallback } from 'react';
import type { Finding } from '../../workers/query/findings.ts';
import { formatDuration } from '../format.ts';
import { NO_FINDINGS, wordingOf } from '../reports/findings.ts';
import { type Capture, useCapture, type ViewState } from '../timeline/capture.ts';
import { chooseFrames, showEvidence } from '../timeline/navigation.ts';
import type { PanelChoices } from './choices.ts';
import { useAnswer, useScope } from './use-answer.ts';

/** The tab that has more on a finding. */
function moreOn(finding: Finding): Partial<ViewState> & Pick<PanelChoices, 'tab'> {
  switch (finding.type) {
    case 'idle':
      return { tab: 'GPU', device: finding.device.key, gpuList: 'Idle' };
    case 'copies':
      return { tab: 'GPU', device: finding.device.key, gpuList: 'Copies' };
    case 'communication':
    case 'kernel':
      return { tab: 'GPU', device: finding.device.key, gpuList: 'Kernels' };
    case 'late-rank':
      return { tab: 'Ranks' };
    case 'lock':
      return { tab: 'Locks' };
    case 'stutters':
      return { tab: 'Frames' };
    case 'self-time':
      return { tab: 'Statistics', sortedBy: 'selfNs', groupsCounters: true, nameKey: finding.top.key };
  }
}

function FindingRow({ finding }: { readonly finding: Finding }) {
  const capture = useCapture();
  const { claim, evidence } = wordingOf(finding);
  const more = moreOn(finding);
  async function showMore(): Promise<void> {
    if (finding.type === 'stutters') await chooseFrames(capture, finding.name);
    capture.store.setState(more);
  }
  return (
    <li>
      <strong className="times">{formatDuration(finding.costNs)}</strong>
      <span
        className="share"
        style={{ '--share': `${(finding.costNs / finding.ofNs) * 100}%` } as CSSProperties}
      />
      <button
        type="button"
        className="link ellipsis"
        title={claim}
        onClick={() => void showEvidence(capture, finding)}
      >
        {claim}
      </button>
      <p className="muted">
        {evidence}{' '}
        <button type="button" className="link" onClick={() => void showMore()}>
          More in {more.tab}
        </button>
      </p>
    </li>
  );
}

export function Summary() {
  const scope = useScope();
  const findings = useAnswer(useCallback((queries: Capture['queries']) => queries.findings(scope), [scope]));
  if (!findings) return null;
  if (findings.length === 0) return <p className="panel-note">{NO_FINDINGS}</p>;
  return (
    <ol className="table-area findings" aria-label="Findings">
      {findings.map((finding, i) => (
        <FindingRow key={i} finding={finding} />
      ))}
    </ol>
  );
}
