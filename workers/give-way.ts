/** How long a thread works before it lets messages in. */
export const SLICE_MS = 8;

/** Lets waiting messages in. A timer would be held back by 4 ms each time. */
export async function giveWay(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
  port1.close();
}

/** A stream that is always ready would keep its thread from hearing of timers, helpers and the page. */
export async function* givingWay<Item>(stream: AsyncIterable<Item>): AsyncIterable<Item> {
  let sliceEndMs = performance.now() + SLICE_MS;
  for await (const item of stream) {
    yield item;
    if (performance.now() < sliceEndMs) continue;
    await giveWay();
    sliceEndMs = performance.now() + SLICE_MS;
  }
}
