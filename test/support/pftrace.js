// Makes small Perfetto traces. The numbers are the fields of Perfetto's protos.
import { protobuf } from './protobuf.js';

export const double = (value) => Float64Array.of(value);
export const fixed = (value) => BigUint64Array.of(BigInt(value));

/** Packets are on sequence 1 unless they say. */
export const pftrace = (...packets) =>
  protobuf({ 1: packets.flat(Infinity).map((packet) => ({ 10: 1, ...packet })) });

export const PROCESS = 100;
export const THREAD = 101;
export const track = (uuid, fields) => ({ 60: { 1: uuid, ...fields } });
export const APP = [
  track(PROCESS, { 3: { 1: 5, 6: 'app' } }),
  track(THREAD, { 5: PROCESS, 4: { 1: 5, 2: 5, 5: 'main' } }),
];

export const trackEvent = (time, fields, packet) => ({ 8: time, 11: fields, ...packet });
export const begin = (time, name, fields, packet) =>
  trackEvent(time, { 9: 1, 11: THREAD, 23: name, ...fields }, packet);
export const end = (time, fields, packet) => trackEvent(time, { 9: 2, 11: THREAD, ...fields }, packet);
export const instant = (time, name, fields, packet) => begin(time, name, { 9: 3, ...fields }, packet);
export const slice = (name, from, to, { 11: uuid = THREAD, ...fields } = {}) => [
  begin(from, name, { 11: uuid, ...fields }),
  end(to, { 11: uuid }),
];

/** Each clock is its id, its reading and any further fields. */
export const snapshot = (clocks, packet) => ({
  6: { 1: clocks.map(([id, ticks, more]) => ({ 1: id, 2: ticks, ...more })) },
  ...packet,
});
export const interned = (...texts) => texts.map((text, i) => ({ 1: i + 1, 2: text }));
export const annotations = (values) =>
  Object.entries(values).map(([key, value]) => ({ 10: key, [typeof value === 'string' ? 6 : 4]: value }));
