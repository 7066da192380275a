// The limits on rate and total size. They are counted in the store, so they hold across copies of the server.
import { formatBytes, plural } from '../format.ts';
import {
  isLive,
  reservationKey,
  reservationNamed,
  RESERVATIONS,
  SHARES,
  startKey,
  STARTS,
} from './layout.ts';
import { type Limits, MIB } from './limits.ts';
import { HttpRefusal, logFailure } from './refusals.ts';
import type { Entry, Store } from './stores/store.ts';

export const RATE_WINDOW_MS = 60_000;
/** What has not been touched for this long was left by a server that died. */
export const ABANDONED_MS = 600_000;
const RENEW_MS = 60_000;

export const isWithin = (ms: number, { modifiedMs }: Entry): boolean => Date.now() - modifiedMs < ms;

export const tooOften = (cause: string): HttpRefusal =>
  new HttpRefusal(429, `${cause}. Try again in a minute.`, { 'Retry-After': String(RATE_WINDOW_MS / 1000) });

async function checkRate(store: Store, { uploadsPerMinute }: Limits): Promise<void> {
  const starts = (await store.list(STARTS)).filter((start) => isWithin(RATE_WINDOW_MS, start));
  if (starts.length > uploadsPerMinute)
    throw tooOften(`This server takes ${plural(uploadsPerMinute, 'upload')} a minute`);
}

async function checkRoom(store: Store, { maxTotalMib }: Limits): Promise<void> {
  const sizes = new Map<string, number>();
  // Reservations first: an upload that finishes between the two listings is then in at least one.
  for (const entry of await store.list(RESERVATIONS)) {
    const { id, size } = reservationNamed(entry.name);
    if (isLive(id) && isWithin(ABANDONED_MS, entry)) sizes.set(id, size);
  }
  for (const { name, size } of await store.list(SHARES)) if (isLive(name)) sizes.set(name, size);
  if ([...sizes.values()].reduce((sum, size) => sum + size, 0) <= maxTotalMib * MIB) return;
  throw new HttpRefusal(
    507,
    `This server keeps ${formatBytes(maxTotalMib * MIB)} of shares and has no room for this one. Delete some, or wait until they expire.`,
  );
}

/** Runs `upload` if the limits allow it, and holds its room meanwhile. */
export type Admit = (id: string, size: number, upload: () => Promise<void>) => Promise<void>;

export function admission(store: Store, limits: Limits): Admit {
  const mark = (key: string) => store.put(key, 0, []);
  const unmark = (key: string) => store.remove(key).catch(logFailure);

  /** Marking before counting means that of two copies that race, at least one sees the other. */
  async function enter(start: string, reservation: string): Promise<void> {
    try {
      await mark(start);
      await checkRate(store, limits);
      await mark(reservation);
      await checkRoom(store, limits);
    } catch (error) {
      await Promise.all([unmark(start), unmark(reservation)]);
      throw error;
    }
  }

  let queue: Promise<unknown> = Promise.resolve();
  return async (id, size, upload) => {
    const reservation = reservationKey(id, size);
    // One at a time, or a burst would count each other and all be refused.
    const entered = queue.then(() => enter(startKey(id), reservation));
    queue = entered.catch(() => {});
    await entered;
    const renewal = setInterval(() => void mark(reservation).catch(logFailure), RENEW_MS);
    try {
      await upload();
    } finally {
      clearInterval(renewal);
      await unmark(reservation);
    }
  };
}
