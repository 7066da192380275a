import { AlignStartVertical, Spline } from 'lucide-react';
import type { ReactNode } from 'react';
import { ALIGNMENT_TITLES } from '../reports/ranks.ts';
import { filesIn } from '../timeline/arrangement.ts';
import { type Capture, useCapture, useView } from '../timeline/capture.ts';
import { Help } from './Help.tsx';
import { IconButton } from './IconButton.tsx';
import logo from './logo.svg';
import { MaskFilter } from './MaskFilter.tsx';
import { Notices } from './Notices.tsx';
import { SearchBox } from './SearchBox.tsx';

function FlowsToggle() {
  const { summary, store } = useCapture();
  const showsAllFlows = useView((state) => state.showsAllFlows);
  if (summary.counts.flows === 0) return null;
  return (
    <IconButton
      icon={Spline}
      label="All flows"
      aria-pressed={showsAllFlows}
      onClick={() => store.setState({ showsAllFlows: !showsAllFlows })}
    >
      All flows
    </IconButton>
  );
}

function AlignmentNote() {
  const { summary, store } = useCapture();
  const label = `Aligned by ${ALIGNMENT_TITLES[useView((state) => state.alignedBy)]}`;
  if (filesIn(summary).length < 2) return null;
  return (
    <IconButton icon={AlignStartVertical} label={label} onClick={() => store.setState({ tab: 'Ranks' })}>
      {label}
    </IconButton>
  );
}

export function TopBar({ capture, children }: { readonly capture?: Capture; readonly children: ReactNode }) {
  return (
    <header className="top-bar">
      <span className="brand">
        <img src={logo} alt="" width={20} height={20} />
        Rangescope
      </span>
      <span className="capture-title ellipsis">{capture?.summary.title}</span>
      {capture && !capture.isPreview && (
        <div className="capture-tools" key={capture.id}>
          <SearchBox />
          <AlignmentNote />
          <MaskFilter />
          <FlowsToggle />
          <Notices />
        </div>
      )}
      {children}
      <Help />
    </header>
  );
}
