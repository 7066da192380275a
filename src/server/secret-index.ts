// Finds a share by its delete secret alone, in one read. Anyone may ask, so asking must not list the shares.
import { text } from 'node:stream/consumers';
import {
  digestIn,
  digestOf,
  indexKey,
  isLive,
  reservationNamed,
  RESERVATIONS,
  SECRET_INDEX,
  SHARES,
} from './layout.ts';
import type { Store } from './stores/store.ts';

/** There may be several, since a browser sends an upload again when its connection is reset. */
async function liveIdsUnder(store: Store, digest: string): Promise<string[]> {
  const size = await store.sizeOf(indexKey(digest));
  const bytes = size ? await store.read(indexKey(digest), { start: 0, end: size - 1 }) : undefined;
  return bytes ? (await text(bytes)).split('\n').filter(isLive) : [];
}

/** The ids that uploads with this secret were given. Their shares may have been deleted, or never have arrived. */
export const idsWithSecret = (store: Store, secret: string): Promise<string[]> =>
  liveIdsUnder(store, digestOf(secret));

export async function addToIndex(store: Store, id: string): Promise<void> {
  const digest = digestIn(id);
  const ids = new Set(await liveIdsUnder(store, digest)).add(id);
  const bytes = Buffer.from([...ids].join('\n'));
  await store.put(indexKey(digest), bytes.length, [bytes]);
}

/** Drops the entries of shares that have gone, and adds those that an earlier release or a backup left out. */
export async function reconcileIndex(store: Store): Promise<void> {
  const namesIn = async (folder: string) => (await store.list(folder)).map(({ name }) => name);
  // In this order, an indexed upload that is under way is in at least one of the later listings.
  const indexed = new Set(await namesIn(SECRET_INDEX));
  const underWay = (await namesIn(RESERVATIONS)).map((name) => reservationNamed(name).id);
  const shares = (await namesIn(SHARES)).filter(isLive);
  const inUse = new Set([...underWay, ...shares].map(digestIn));
  for (const digest of indexed) if (!inUse.has(digest)) await store.remove(indexKey(digest));
  for (const id of shares) if (!indexed.has(digestIn(id))) await addToIndex(store, id);
}
