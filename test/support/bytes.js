/** A copy of a file's content, given as bytes, text or a JSON value. */
export function bytesOf(content) {
  if (content instanceof Uint8Array) return new Uint8Array(content);
  return new TextEncoder().encode(typeof content === 'string' ? content : JSON.stringify(content));
}
