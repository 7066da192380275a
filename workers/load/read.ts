// Hands one capture to its importer, on whichever thread.
import { type ByteSource, type Chunks, collect } from '../bytes/source.ts';
import { givingWay } from '../give-way.ts';
import type { Capture } from '../host.ts';
import type { Input, Slicing } from '../import/format.ts';
import { Refusal } from '../refusal.ts';
import { TraceBuilder } from '../trace/builder.ts';
import { replay } from '../trace/replay.ts';
import type { Trace } from '../trace/types.ts';
import { isOutOfMemory, keepWithin, type Room, TooLarge, tooLarge } from './room.ts';
import { chunksFrom, type StartUnpacking } from './unpack-apart.ts';
import { noticeOf, unwrap, type Unwrapped } from './unwrap.ts';

export interface Means {
  readonly room?: Room;
  /** Without these two, the capture is read on this thread alone. */
  readonly slicing?: Omit<Slicing, 'source'>;
  readonly startUnpacking?: StartUnpacking;
}

export async function readCapture<Location>(
  { place, companions }: Capture<Location>,
  open: (location: Location) => ByteSource,
  onProgress: (fraction: number) => void,
  { room, slicing, startUnpacking }: Means = {},
): Promise<TraceBuilder | Trace> {
  const files = await Promise.all([place, ...companions].map((one) => unwrap(one, open)));
  const [main, ...others] = files;
  const { format, source } = main;
  if (!format) throw new Refusal(main.whyUnreadable());
  const streams: Chunks[] = [];
  function inputOf(file: Unwrapped, reportProgress: Input['reportProgress']): Input {
    const newStream = () =>
      file === main && startUnpacking
        ? chunksFrom(startUnpacking, file, reportProgress)
        : givingWay(file.chunks(reportProgress));
    const chunks = () => streams[streams.push(newStream()) - 1];
    return {
      head: file.head,
      chunks,
      source: async () => (file.isPacked ? collect(chunks()) : file.source),
      reportProgress,
    };
  }
  const builder = new TraceBuilder(room?.within);
  const input: Input = {
    ...inputOf(main, (fraction) => {
      if (room) keepWithin(room, builder);
      onProgress(fraction);
    }),
    slicing: slicing && !main.isPacked ? { ...slicing, source } : undefined,
    firstBytes: room?.firstBytes,
    companions: others.map((file) => inputOf(file, () => {})),
  };
  try {
    if ('open' in format) return await format.open(input, room);
    await format.read(input, builder);
    if (room) keepWithin(room, builder, true);
    for (const { flaw } of files) if (flaw) builder.notices.addOnce(noticeOf(flaw));
    return builder;
  } catch (error) {
    throw isOutOfMemory(error) && !(error instanceof TooLarge) ? tooLarge(builder) : error;
  } finally {
    // An importer may leave a stream part read, and a decoder's memory is freed only when it ends.
    for (const stream of streams) await stream[Symbol.asyncIterator]().return?.();
  }
}

/** What was read, in the form in which it can join other files. */
export function combinable(name: string, read: TraceBuilder | Trace) {
  return read instanceof TraceBuilder
    ? { name, builder: read }
    : { name: read.title, view: read.view, builder: replay(read) };
}
