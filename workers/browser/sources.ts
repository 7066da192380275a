import { type ByteSource, CHUNK_BYTES, type Chunks, sourceOver } from '../bytes/source.ts';
import { Refusal } from '../refusal.ts';

/** A large file on a server that sends any part of it. `version` tells if it changes meanwhile. */
export interface RemoteFile {
  readonly url: string;
  readonly size: number;
  readonly version: string;
  readonly start: Uint8Array;
}

export type BrowserLocation = Blob | RemoteFile;

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const FILE_CHANGED =
  'It changed or went away while it was being read, or it is a folder. Open the file again.';

export function versionOf(header: (name: string) => string | null): string {
  return `${header('etag')} ${header('last-modified')}`;
}

/** Chromium may collect a file's stream that only its own pending read refers to, and that read then never ends. */
const liveReaders = new Set<ReadableStreamBYOBReader>();

/** Reading into one buffer of our own is twice as fast as taking the stream's chunks, and makes no garbage. */
async function* chunksOf(stream: ReadableStream<Uint8Array>): Chunks {
  const reader = stream.getReader({ mode: 'byob' });
  liveReaders.add(reader);
  try {
    for (let buffer = new ArrayBuffer(CHUNK_BYTES); ;) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) return;
      yield value;
      buffer = value.buffer;
    }
  } catch (cause) {
    throw new Refusal(FILE_CHANGED, { cause });
  } finally {
    liveReaders.delete(reader);
    reader.cancel().catch(() => {});
  }
}

/** Asks for little more than is expected to be read, since what is fetched ahead is wasted. */
function inStages(
  size: number,
  streamOf: (start: number, end: number) => Promise<ReadableStream<Uint8Array>>,
) {
  return async function* (offset: number, expectedEnd = size): Chunks {
    const firstEnd = Math.min(Math.max(expectedEnd, offset), size);
    if (offset < firstEnd) yield* chunksOf(await streamOf(offset, firstEnd));
    if (firstEnd < size) yield* chunksOf(await streamOf(firstEnd, size));
  };
}

function blobSource(blob: Blob): ByteSource {
  function read(offset: number, length: number): Uint8Array {
    try {
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(offset, offset + length)));
    } catch (cause) {
      throw new Refusal(FILE_CHANGED, { cause });
    }
  }
  return {
    ...sourceOver(blob.size, read),
    chunks: inStages(blob.size, async (start, end) => blob.slice(start, end).stream()),
  };
}

function remoteSource({ url, size, version }: RemoteFile): ByteSource {
  function check(status: number, header: (name: string) => string | null): void {
    if (status !== 206 || versionOf(header) !== version) throw new Refusal(FILE_CHANGED);
  }
  function read(offset: number, length: number): Uint8Array {
    const request = new XMLHttpRequest();
    request.open('GET', url, false);
    request.responseType = 'arraybuffer';
    request.setRequestHeader('Range', `bytes=${offset}-${offset + length - 1}`);
    request.send();
    check(request.status, (name) => request.getResponseHeader(name));
    return new Uint8Array(request.response as ArrayBuffer);
  }
  async function streamOf(start: number, end: number) {
    // The cache would make parallel requests for one address wait for each other.
    const response = await fetch(url, { headers: { Range: `bytes=${start}-${end - 1}` }, cache: 'no-store' });
    check(response.status, (name) => response.headers.get(name));
    return response.body!;
  }
  return { ...sourceOver(size, read), chunks: inStages(size, streamOf) };
}

export function browserSource(location: BrowserLocation): ByteSource {
  return location instanceof Blob ? blobSource(location) : remoteSource(location);
}
