// How much of a capture goes into a share or an export.
import { type ReactNode, useMemo, useState } from 'react';
import { formatDuration } from '../format.ts';
import { useCapture } from '../timeline/capture.ts';
import { selectedSpan } from '../timeline/navigation.ts';
import { tracksInLayout } from '../timeline/rows.ts';
import { widthOf } from '../timeline/viewport.ts';

function Choice({
  isOn,
  onChange,
  children,
}: {
  readonly isOn: boolean;
  readonly onChange: (isOn: boolean) => void;
  readonly children: ReactNode;
}) {
  return (
    <label className="choice">
      <input type="checkbox" checked={isOn} onChange={(event) => onChange(event.target.checked)} /> {children}
    </label>
  );
}

/** What the timeline showed when the dialog opened. */
function useSnapshot() {
  const capture = useCapture();
  return useState(() => {
    const state = capture.store.getState();
    const selected = state.measured ?? selectedSpan(capture);
    const isSelected = selected !== undefined && widthOf(selected) > 0;
    const { startNs, endNs } = isSelected ? selected : state.view;
    return {
      isSelected,
      span: { startNs: Math.floor(startNs), endNs: Math.ceil(endNs) },
      tracks: tracksInLayout(capture.summary.tracks, state.layout),
    };
  })[0];
}

/** The check boxes, and the options that they stand for. */
export function useChoices() {
  const { isSelected, span, tracks } = useSnapshot();
  const [trimsTime, setTrimsTime] = useState(false);
  const [trimsTracks, setTrimsTracks] = useState(false);
  const [withoutArgs, setWithoutArgs] = useState(false);
  const [keepsPrivate, setKeepsPrivate] = useState(false);
  const chosen = useMemo(
    () => ({
      span: trimsTime ? span : undefined,
      tracks: trimsTracks ? tracks : undefined,
      withoutArgs,
      scrub: keepsPrivate ? undefined : {},
    }),
    [trimsTime, span, trimsTracks, tracks, withoutArgs, keepsPrivate],
  );
  const boxes = (
    <>
      <Choice isOn={trimsTime} onChange={setTrimsTime}>
        Only the {isSelected ? 'selected' : 'visible'} time{' '}
        <span className="muted">{formatDuration(widthOf(span))}</span>
      </Choice>
      <Choice isOn={trimsTracks} onChange={setTrimsTracks}>
        Only the tracks that are not hidden or filtered out
      </Choice>
      <Choice isOn={withoutArgs} onChange={setWithoutArgs}>
        Leave out arguments
      </Choice>
      <Choice isOn={keepsPrivate} onChange={setKeepsPrivate}>
        Include private details{' '}
        <span className="muted">home folders, user and host names, environments, command lines, source</span>
      </Choice>
    </>
  );
  return { chosen, boxes };
}
