export function varint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

export const prefixed = (bytes) => Buffer.concat([varint(bytes.length), bytes]);

/** Encodes `{ field: value }`, where a value is a number, a string, bytes, a message, or a list of those. A typed array of one 64-bit number has a fixed width. */
export function protobuf(message) {
  const field = (number, value) => {
    if (typeof value === 'number' || typeof value === 'bigint') return [varint(number * 8), varint(value)];
    if (value instanceof Float64Array || value instanceof BigUint64Array)
      return [varint(number * 8 + 1), Buffer.from(value.buffer)];
    return [
      varint(number * 8 + 2),
      prefixed(
        typeof value === 'string' || value instanceof Uint8Array ? Buffer.from(value) : protobuf(value),
      ),
    ];
  };
  return Buffer.concat(
    Object.entries(message).flatMap(([number, values]) =>
      [values].flat().flatMap((value) => field(number, value)),
    ),
  );
}
