// Reads what a packet leaves for the later ones of its sequence: interned data and defaults.
import { delimitedTag, Fields, varintTag } from '../../bytes/protobuf.ts';
import { type Iid, iidIn, type IncrementalState } from './sequence.ts';
import type { Texts } from './texts.ts';
import type { Track, Tracks } from './tracks.ts';

const CATEGORY = delimitedTag(1);
const NAME = delimitedTag(2);
const ANNOTATION_NAME = delimitedTag(3);
const LOCATION = delimitedTag(4);
const LOG_BODY = delimitedTag(20);
const ANNOTATION_TEXT = delimitedTag(29);
const CORRELATION_TEXT = delimitedTag(43);
const ENTRY_IID = varintTag(1);
const ENTRY_TEXT = delimitedTag(2);

const DEFAULT_CLOCK = varintTag(58);
const EVENT_DEFAULTS = delimitedTag(11);
const DEFAULT_TRACK = varintTag(11);
const COUNTER_TRACKS = 31;
const DOUBLE_COUNTER_TRACKS = 45;

const entry = new Fields();

/** Leaves `entry` on the text of the entry in the list's current field, and returns its id. */
function openEntry(list: Fields): Iid {
  let iid: Iid = 0;
  let [start, end] = [0, 0];
  entry.enter(list);
  for (let tag; (tag = entry.nextTag()) !== 0;) {
    if (tag === ENTRY_IID) iid = iidIn(entry);
    else if (tag === ENTRY_TEXT) ({ start, end } = entry);
  }
  entry.start = start;
  entry.end = end;
  return iid;
}

export function readInterned(list: Fields, state: IncrementalState, texts: Texts): void {
  for (let tag; (tag = list.nextTag()) !== 0;) {
    if (tag === NAME) state.names.set(openEntry(list), texts.name(entry));
    else if (tag === CATEGORY) state.categories.set(openEntry(list), texts.word(entry));
    else if (tag === ANNOTATION_NAME) state.annotationNames.set(openEntry(list), texts.key(entry));
    else if (tag === ANNOTATION_TEXT) state.annotationTexts.set(openEntry(list), texts.value(entry));
    else if (tag === CORRELATION_TEXT) state.correlationTexts.set(openEntry(list), texts.value(entry));
    else if (tag === LOG_BODY) state.logBodies.set(openEntry(list), texts.name(entry));
    else if (tag === LOCATION) state.locations.set(openEntry(list), texts.location(list));
  }
}

export function readDefaults(defaults: Fields, state: IncrementalState, tracks: Tracks): void {
  Object.assign(state, { clockId: 0, track: undefined, counterTracks: [], doubleCounterTracks: [] });
  for (let tag; (tag = defaults.nextTag()) !== 0;) {
    if (tag === DEFAULT_CLOCK) state.clockId = defaults.low;
    else if (tag === EVENT_DEFAULTS) readEventDefaults(new Fields().enter(defaults), state, tracks);
  }
}

function readEventDefaults(defaults: Fields, state: IncrementalState, tracks: Tracks): void {
  const addTo = (list: Track[], tag: number) =>
    defaults.forEachValue(tag, varintTag(tag >>> 3), () =>
      list.push(tracks.withUuid(defaults.high, defaults.low)),
    );
  for (let tag; (tag = defaults.nextTag()) !== 0;) {
    if (tag === DEFAULT_TRACK) state.track = tracks.withUuid(defaults.high, defaults.low);
    else if (tag >>> 3 === COUNTER_TRACKS) addTo(state.counterTracks, tag);
    else if (tag >>> 3 === DOUBLE_COUNTER_TRACKS) addTo(state.doubleCounterTracks, tag);
  }
}
