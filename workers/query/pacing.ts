/** A long query, which yields wherever it may be paused or dropped. */
export type Work<Result> = Generator<void, Result>;

const SLICE_MS = 8;

export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

/** Lets waiting messages in. A timer would be held back by 4 ms each time. */
async function giveWay(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
  port1.close();
}

/** Runs work in slices, between which the timeline is answered. A call that a later one overtakes gives nothing. */
export function paced<Args extends unknown[], Result>(start: (...args: Args) => Work<Result>) {
  let latest = 0;
  return async (...args: Args): Promise<Result | undefined> => {
    const turn = ++latest;
    const work = start(...args);
    for (let sliceEndMs = performance.now() + SLICE_MS; turn === latest;) {
      const { done, value } = work.next();
      if (done) return value;
      if (performance.now() < sliceEndMs) continue;
      await giveWay();
      sliceEndMs = performance.now() + SLICE_MS;
    }
    return undefined;
  };
}
