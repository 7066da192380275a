import type { Remote } from 'comlink';
import { useMemo, useState } from 'react';
import type { Engine } from '../../workers/browser/engine.worker.ts';
import { useCapture } from '../timeline/capture.ts';
import { useChoices } from './choices.tsx';
import { Dialog } from './Dialog.tsx';
import { describeSaved, describeScrubbing } from './describe.ts';
import { LinkField } from './LinkField.tsx';
import { download, downloadPage } from './transfer.ts';
import { LocalLinkAdvice, Upload } from './Upload.tsx';
import { useSaved } from './use-saved.ts';
import { encodeView, viewToSave } from './view-link.ts';

export function ShareDialog({
  engine,
  onClose,
}: {
  readonly engine: Remote<Engine>;
  readonly onClose: () => void;
}) {
  const { summary, store } = useCapture();
  const [view] = useState(() => encodeView(summary, store.getState()));
  const [savedView] = useState(() => viewToSave(summary, store.getState()));
  const { chosen, boxes } = useChoices();
  const [title, setTitle] = useState<string>();
  const [pageFailure, setPageFailure] = useState<string>();
  const options = useMemo(() => ({ ...chosen, title, view: savedView }), [chosen, title, savedView]);
  const { saved, fraction, failure } = useSaved(engine, options);
  const isHosted = /[?&](share=|url=(?!captures(\/|%2F)))/.test(location.search);

  return (
    <Dialog label="Share" heading="Share this view" onClose={onClose}>
      {isHosted && (
        <section>
          <h3>This capture already has a link</h3>
          <LinkField link={new URL(`#${view}`, location.href).href} label="Link to this view" />
          <LocalLinkAdvice />
        </section>
      )}
      <section>
        <h3>What will be sent</h3>
        <label className="field">
          Title{' '}
          <input
            defaultValue={summary.title}
            onBlur={({ target: { value } }) => setTitle(value === summary.title ? undefined : value)}
          />
        </label>
        {boxes}
        <div className="contents" role="status">
          {saved &&
            `“${saved.title}”, ${describeSaved(saved)} ${chosen.scrub ? describeScrubbing(saved) : ''}`}
          {!saved && (failure ?? <progress aria-label="Preparing" value={fraction ?? 0} />)}
        </div>
      </section>
      <section>
        <Upload saved={saved} view={view} />
      </section>
      <section className="row">
        <span className="muted">Or send a file</span>
        <button
          type="button"
          className="button"
          disabled={!saved}
          onClick={() => download(saved!.blob, saved!.title, '.rscope')}
        >
          Save as .rscope
        </button>
        <button
          type="button"
          className="button"
          disabled={!saved}
          onClick={() =>
            void downloadPage(saved!.blob, saved!.title, view).catch((error: Error) =>
              setPageFailure(error.message),
            )
          }
        >
          Save as one HTML file
        </button>
      </section>
      {pageFailure && (
        <p role="alert" className="failure">
          {pageFailure}
        </p>
      )}
    </Dialog>
  );
}
