// A file from a folder is named by its path, from `/`, which tells the engine to pass over it if it is no capture.

/** The engine refuses more than 10,000, so a walk need not go far beyond. */
const MAX_WALKED_FILES = 10_001;

function withPath(file: File, path: string): File {
  return new File([file], path, { lastModified: file.lastModified });
}

/** The input stays out of the page, where scripts expect to find only the one for files. */
export function pickFolder(onPicked: (files: File[]) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', webkitdirectory: true });
  input.onchange = () =>
    onPicked(Array.from(input.files!, (file) => withPath(file, `/${file.webkitRelativePath}`)));
  input.click();
}

/** Hidden folders within it are not entered. */
async function walk(folder: FileSystemDirectoryEntry, found: File[]): Promise<void> {
  const reader = folder.createReader();
  // Each call gives only some of the entries.
  while (found.length < MAX_WALKED_FILES) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (entries.length === 0) return;
    await Promise.all(
      entries.map(async (entry) => {
        if (entry.isFile) {
          const file = await new Promise<File>((resolve, reject) =>
            (entry as FileSystemFileEntry).file(resolve, reject),
          );
          found.push(withPath(file, entry.fullPath));
        } else if (!entry.name.startsWith('.')) await walk(entry as FileSystemDirectoryEntry, found);
      }),
    );
  }
}

/** Call it during the drop event, after which the browser withholds the items. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const dropped = Array.from(items, (item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const chosen = dropped.flatMap(({ entry, file }) => (file && !entry?.isDirectory ? [file] : []));
  const found: File[] = [];
  for (const { entry } of dropped)
    if (entry?.isDirectory) await walk(entry as FileSystemDirectoryEntry, found);
  // The same order each time lets the list of recent captures know the folder again.
  return [...chosen, ...found.toSorted((a, b) => (a.name < b.name ? -1 : 1))];
}
