import { FolderOpen, History, Share2 } from 'lucide-react';
import { ExportButton } from '../share/ExportDialog.tsx';
import { useId, useRef, useState } from 'react';
import { LibraryLists } from '../share/LibraryLists.tsx';
import { useLibrary } from '../share/library.ts';
import { ShareDialog } from '../share/ShareDialog.tsx';
import { useApp } from './app-state.ts';
import { EmptyPage } from './EmptyPage.tsx';
import { IconButton } from './IconButton.tsx';
import { openFiles } from './open.ts';
import { useFileDrop } from './use-file-drop.ts';
import { Workspace } from './Workspace.tsx';

function ShareButton() {
  const { capture, engine } = useApp();
  const [openFor, setOpenFor] = useState<number>();
  if (!capture || capture.isPreview || !engine) return null;
  return (
    <>
      <IconButton icon={Share2} label="Share" onClick={() => setOpenFor(capture.id)}>
        Share
      </IconButton>
      {openFor === capture.id && <ShareDialog engine={engine} onClose={() => setOpenFor(undefined)} />}
    </>
  );
}

function LibraryButton() {
  const id = useId();
  const hasCapture = useApp(({ capture }) => capture !== undefined);
  const hasEntries = useLibrary(({ recent, shares }) => recent.length + shares.length > 0);
  if (!hasCapture || !hasEntries) return null;
  return (
    <>
      <IconButton icon={History} label="Recent captures and your shares" popoverTarget={id} />
      <div id={id} popover="auto" className="popover">
        <LibraryLists />
      </div>
    </>
  );
}

export function App() {
  const picker = useRef<HTMLInputElement>(null);
  const isDraggedOver = useFileDrop();
  const pickFiles = () => picker.current?.click();
  const actions = (
    <>
      <ShareButton />
      <ExportButton />
      <IconButton icon={FolderOpen} label="Open" onClick={pickFiles}>
        Open
      </IconButton>
      <LibraryButton />
    </>
  );
  return (
    <>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={(event) => {
          openFiles([...event.target.files!]);
          // Otherwise picking the same file again, after a new run, would do nothing.
          event.target.value = '';
        }}
      />
      <Workspace actions={actions} whenEmpty={<EmptyPage onPickFiles={pickFiles} />} />
      {isDraggedOver && <div className="drop-target">Drop to open</div>}
    </>
  );
}
