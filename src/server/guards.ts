// What keeps other web sites and other machines out.
import type { IncomingMessage } from 'node:http';
import type { MiddlewareHandler } from 'hono';
import { HttpRefusal, type NodeEnv } from './refusals.ts';

/** Any port, since a tunnel may give the server another. */
const LOOPBACK_HOST = /^(127(\.\d{1,3}){3}|localhost|\[::1\])(:\d+)?$/i;

export const isLoopbackHost = (host: string): boolean => LOOPBACK_HOST.test(host);

/** Set on Node's response, so that streamed answers have them too. */
export const safetyHeaders: MiddlewareHandler<NodeEnv> = (c, next) => {
  c.env.outgoing
    .setHeader('Referrer-Policy', 'no-referrer')
    .setHeader('X-Content-Type-Options', 'nosniff')
    .setHeader('Cross-Origin-Resource-Policy', 'same-origin');
  return next();
};

/** The page carries its own policy, but a worker follows that of its script. zstd's WebAssembly is a `data:` address. */
export const workerPolicy: MiddlewareHandler<NodeEnv> = (c, next) => {
  c.env.outgoing.setHeader(
    'Content-Security-Policy',
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src * blob: data:",
  );
  return next();
};

/** Another site can point its own name at 127.0.0.1, but its requests still carry that name. */
export const loopbackHostOnly: MiddlewareHandler = (c, next) => {
  if (isLoopbackHost(c.req.header('host') ?? '')) return next();
  throw new HttpRefusal(
    403,
    'This server is for its own machine. Open it at 127.0.0.1, or run `rangescope serve` with RANGESCOPE_TOKEN set.',
  );
};

const FORWARDING_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip)$/;

/**
 * A proxy on this machine also connects from loopback, and nginx by default adds no header that names it. So the
 * client must show that it is direct, with a header that a proxy does not pass on (RFC 9110, 7.6.1). Browsers and
 * `fetch` send `Connection: keep-alive`, where nginx sends `close` or nothing.
 */
function isDirect({ headers, httpVersion }: IncomingMessage): boolean {
  return (
    httpVersion === '1.1' &&
    headers.connection?.toLowerCase() === 'keep-alive' &&
    [undefined, `http://${headers.host}`].includes(headers.origin) &&
    !Object.keys(headers).some((name) => FORWARDING_HEADER.test(name))
  );
}

/** With no token, being on this machine is all that lets a client upload. */
export const directOnly: MiddlewareHandler<NodeEnv> = (c, next) => {
  if (isDirect(c.env.incoming)) return next();
  throw new HttpRefusal(
    403,
    'This server has no upload token, so it takes uploads only from its own machine, and not through a proxy. Run `rangescope serve` with RANGESCOPE_TOKEN set. A script on that machine can send `Connection: keep-alive` instead.',
  );
};

/**
 * A second lock: with no CORS headers, a browser already lets no other site send our uploads and deletes or read
 * an answer. Origin is not compared with Host, because a proxy may have rewritten Host.
 */
export const ownPageOnly: MiddlewareHandler = (c, next) => {
  if (['same-origin', 'none', undefined].includes(c.req.header('sec-fetch-site'))) return next();
  throw new HttpRefusal(403, "Another site made this request. Use this server's own page.");
};
