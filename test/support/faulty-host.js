import { once } from 'node:events';
import { createServer } from 'node:http';
import { X } from './open.js';

const EVENT = `${JSON.stringify(X('a', 0, 1, { args: { note: 'x'.repeat(1000) } }))},`;
const SMALL = Buffer.from(`[${EVENT.repeat(100)}]`);
/** Large enough for a browser to read it in parts. */
const LARGE = Buffer.from(`[${EVENT.repeat(34_000)}]`);

const sendHalf = (response, bytes, then) =>
  response.setHeader('Content-Length', bytes.length).write(bytes.subarray(0, bytes.length >> 1), then);
const cut = (response, bytes) => sendHalf(response, bytes, () => response.socket?.end());

/** Sends parts properly, but for those that `isFaulty` picks by their length. */
const inParts = (isFaulty, fault) => (response, request) => {
  const range = /(\d+)-(\d+)/.exec(request.headers.range);
  response.setHeader('Accept-Ranges', 'bytes');
  if (!range) return response.end(LARGE);
  const part = LARGE.subarray(Number(range[1]), Number(range[2]) + 1);
  response.setHeader('Content-Range', `bytes ${range[0]}/${LARGE.length}`).statusCode = 206;
  return isFaulty(part.length) ? fault(response, part) : response.end(part);
};
const isLong = (length) => length > 2 << 20;

const ANSWERS = {
  cut: (response) => cut(response, SMALL),
  stalled: (response) => sendHalf(response, SMALL),
  silent() {},
  'first-part-cut': inParts(() => true, cut),
  'part-cut': inParts(isLong, cut),
  'part-short': inParts(isLong, (response, part) => response.end(part.subarray(0, 5000))),
  'part-forbidden': inParts(isLong, (response) => response.writeHead(403).end()),
};

/** A host that allows CORS and fails as the path says: by a name above, by a status, or else with 404. */
export async function faultyHost() {
  const server = createServer((request, response) => {
    const name = request.url.slice(1);
    response.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Expose-Headers', '*');
    if (ANSWERS[name]) ANSWERS[name](response, request);
    else response.writeHead(Number(name) || 404).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** What the page and the command line must both say. */
export const CAUSES = [
  ['cut', 'The download broke off'],
  ['401', 'wants you to sign in (HTTP 401)'],
  ['403', 'denies you access (HTTP 403)'],
  ['404', 'has no such file (HTTP 404). Check the address.'],
  ['500', 'The server failed (HTTP 500). Try again later'],
  ['run.json.', 'The address ends in "."'],
  [`api/shares/${'0'.repeat(42)}`, 'No share server answers'],
  ['silent', 'did not answer in 20 seconds'],
];
