import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, vi } from 'vitest';
import { scratchFolder, startServer } from '../support/cli.js';
import { hasS3, newS3Storage } from './test-bucket.ts';

export const MIB = 2 ** 20;
export const OCTETS = { 'content-type': 'application/octet-stream' };

export function newFolderStorage() {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  return folder.path;
}

export const STORES = [
  { kind: 'a folder', newStorage: newFolderStorage, isMissing: false },
  { kind: 'S3', newStorage: newS3Storage, isMissing: !hasS3 },
];

/** A server that lasts as long as the test. */
export async function serve(args, env) {
  const server = await startServer(args, env);
  onTestFinished(() => server.stopAndWait('SIGKILL'));
  return server;
}

export const capture = (size = 100) => Buffer.concat([Buffer.from('RSCOPE\r\n'), randomBytes(size - 8)]);
export const bearer = (secret) => ({ authorization: `Bearer ${secret}` });

export const post = ({ url }, body, headers) =>
  fetch(new URL('api/shares', url), { method: 'POST', body, headers: { ...OCTETS, ...headers } });
export const get = ({ url }, id, headers, method) =>
  fetch(new URL(`api/shares/${id}`, url), { headers, method });
export const remove = (server, id, secret) => get(server, id, bearer(secret), 'DELETE');
export const configOf = async ({ url }) => (await fetch(new URL('api/config', url))).json();

export async function share(server, body, headers) {
  const response = await post(server, body, headers);
  expect(response.status).toBe(201);
  return response.json();
}

export async function expectBytes(pending, bytes, status = 200) {
  const response = await pending;
  expect(response.status).toBe(status);
  expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
}

export async function expectRefusal(pending, status, words) {
  const response = await pending;
  expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(words)]);
  expect(response.headers.get('content-type')).toMatch(/^text\/plain/);
}

/** Unlike `fetch`, this sends any header as given, and the caller writes the body. */
export function rawRequest({ url }, method, path, headers) {
  const sending = request(new URL(path, url), {
    method,
    headers: { connection: 'keep-alive', ...headers },
    agent: false,
  });
  const answer = once(sending, 'response').then(
    async ([response]) => ({ status: response.statusCode, body: await text(response) }),
    (error) => ({ error }),
  );
  return { sending, answer };
}

/** Sends the first half of an upload. */
export function beginUpload(server, bytes) {
  const headers = { ...OCTETS, 'content-length': bytes.length };
  const { sending, answer } = rawRequest(server, 'POST', 'api/shares', headers);
  return {
    halfSent: new Promise((resolve) => sending.write(bytes.subarray(0, bytes.length / 2), resolve)),
    answer,
    cutOff: () => sending.destroy(),
    finish() {
      sending.end(bytes.subarray(bytes.length / 2));
      return answer;
    },
  };
}

export const namesIn = async (store, folder) => (await store.list(folder)).map(({ name }) => name);
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });
export const untilHolds = (store, folder, count) =>
  eventually(async () => expect(await store.list(folder)).toHaveLength(count));
