import type { Stretch } from './contents.ts';
import type { Output } from './output.ts';

/** Writes the event at a place in a stretch. */
export type EventWriter = (at: number) => void;

function writeUntilFull(out: Output, write: EventWriter, at: number, end: number): number {
  while (at < end && !out.isFull) write(at++);
  return at;
}

/** Writes every event, and hands on `out` whenever it fills. The last chunk is left in it. */
export function* chunksOfEvents(
  out: Output,
  stretches: readonly Stretch[],
  writerFor: (stretch: Stretch) => EventWriter,
  advance: (events: number) => void,
) {
  for (const stretch of stretches) {
    const write = writerFor(stretch);
    for (let at = stretch.first; at < stretch.end;) {
      const from = at;
      at = writeUntilFull(out, write, from, stretch.end);
      advance(at - from);
      if (out.isFull) yield out.take();
    }
  }
}
