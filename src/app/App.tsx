import { FolderOpen, History, Share2 } from 'lucide-react';
import { ExportButton } from '../share/ExportDialog.tsx';
import { type ChangeEvent, useId, useRef, useState } from 'react';
import { LibraryLists } from '../share/LibraryLists.tsx';
import { useLibrary } from '../share/library.ts';
import { ShareDialog } from '../share/ShareDialog.tsx';
import { useApp } from './app-state.ts';
import { EmptyPage } from './EmptyPage.tsx';
import { pickedFiles } from './folders.ts';
import { IconButton } from './IconButton.tsx';
import { openFiles } from './open.ts';
import { useFileDrop } from './use-file-drop.ts';
import { Workspace } from './Workspace.tsx';

/** React's types lack it. */
const FOLDERS_ONLY = { webkitdirectory: '' };

function openPicked({ target }: ChangeEvent<HTMLInputElement>): void {
  openFiles(pickedFiles(target.files!));
  // Otherwise picking the same file again, after a new run, would do nothing.
  target.value = '';
}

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
  const folderPicker = useRef<HTMLInputElement>(null);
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
      <input ref={picker} type="file" multiple hidden onChange={openPicked} />
      <input ref={folderPicker} type="file" {...FOLDERS_ONLY} hidden onChange={openPicked} />
      <Workspace
        actions={actions}
        whenEmpty={<EmptyPage onPickFiles={pickFiles} onPickFolder={() => folderPicker.current?.click()} />}
      />
      {isDraggedOver && <div className="drop-target">Drop to open</div>}
    </>
  );
}
