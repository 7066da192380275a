import { isWithin, RATE_WINDOW_MS } from './admission.ts';
import { isLive, isShareId, PARTS, RESERVATIONS, SHARES, STARTS } from './layout.ts';
import { logFailure } from './refusals.ts';
import { reconcileIndex } from './secret-index.ts';
import type { Entry, Store } from './stores/store.ts';

const SWEEP_EVERY_MS = 300_000;
/** What has not been touched for this long was left by a server that died. */
const ABANDONED_MS = 600_000;

const IS_SPENT: Record<string, (entry: Entry) => boolean> = {
  [SHARES]: ({ name }) => isShareId(name) && !isLive(name),
  [PARTS]: (entry) => !isWithin(ABANDONED_MS, entry),
  [RESERVATIONS]: (entry) => !isWithin(ABANDONED_MS, entry),
  [STARTS]: (entry) => !isWithin(RATE_WINDOW_MS, entry),
};

/** Removes expired shares and whatever a killed server left. Any number of copies may do so at once. */
export async function sweep(store: Store): Promise<void> {
  for (const [folder, isSpent] of Object.entries(IS_SPENT)) {
    for (const { name } of (await store.list(folder)).filter(isSpent))
      await store.remove(`${folder}/${name}`);
  }
  await reconcileIndex(store);
}

/** Sweeps now and then, until the returned function is called. */
export function keepSwept(store: Store): () => void {
  const sweepNow = () => void sweep(store).catch(logFailure);
  const timer = setInterval(sweepNow, SWEEP_EVERY_MS);
  sweepNow();
  return () => clearInterval(timer);
}
