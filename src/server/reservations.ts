// An upload holds its room with a reservation, which it keeps renewing. One that is not renewed was left by a server that died.
import { setTimeout as sleep } from 'node:timers/promises';
import { RESERVATIONS } from './layout.ts';
import { logFailure } from './refusals.ts';
import type { Store } from './stores/store.ts';

/** S3 gives times in whole seconds. */
const RENEW_MS = 1500;
const SILENCE_MS = 6000;
const LOOK_EVERY_MS = 500;

export async function keepRenewed(store: Store, key: string, upload: () => Promise<void>): Promise<void> {
  let renewal: Promise<void> | undefined;
  const timer = setInterval(() => {
    renewal ??= store
      .put(key, 0, [])
      .catch(logFailure)
      .finally(() => (renewal = undefined));
  }, RENEW_MS);
  try {
    await upload();
  } finally {
    clearInterval(timer);
    // Or it could land after the reservation has been removed.
    await renewal;
  }
}

/** Watches until each reservation is renewed or has been silent too long. The store's clock need not agree with ours. */
export async function removeAbandoned(store: Store): Promise<void> {
  let silent = await store.list(RESERVATIONS);
  for (let waitedMs = 0; silent.length > 0 && waitedMs < SILENCE_MS; waitedMs += LOOK_EVERY_MS) {
    await sleep(LOOK_EVERY_MS);
    const renewedMs = new Map(
      (await store.list(RESERVATIONS)).map((entry) => [entry.name, entry.modifiedMs]),
    );
    silent = silent.filter(({ name, modifiedMs }) => renewedMs.get(name) === modifiedMs);
  }
  for (const { name } of silent) await store.remove(`${RESERVATIONS}/${name}`);
}
