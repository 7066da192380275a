import { NO_TRACK, type Trace, type Track, type TrackId } from '../trace/types.ts';

/** The track and those above it, outermost first. */
export function lineTo({ tracks }: Trace, id: TrackId): Track[] {
  const line: Track[] = [];
  for (; id !== NO_TRACK; id = tracks[id].parent) line.unshift(tracks[id]);
  return line;
}

/** With the detail, which is often all that tells two threads or processes apart. */
export function fullName({ name, detail }: Track): string {
  return detail ? `${name} (${detail})` : name;
}
