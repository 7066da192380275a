// The share server under load, and its memory while one huge capture goes up and down. Linux only.
import { spawn } from 'node:child_process';
import { createHash, randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import { availableParallelism, cpus } from 'node:os';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { quantile } from 'd3';
import { MIB } from '../src/server/limits.ts';
import { hasS3, newS3Storage } from '../test/server/test-bucket.ts';
import { addressOf, CLI } from './cli.ts';
import { scratchFolder } from './scratch.ts';

const READERS = 50;
const UPLOADERS = 5;
const RANGE_BYTES = 64 * 1024;
const LOAD_UPLOAD_MIB = 8;
const BLOCK = Buffer.concat([Buffer.from('RSCOPE\r\n'), randomBytes(MIB - 8)]);

const { values: options } = parseArgs({
  options: { seconds: { type: 'string', default: '10' }, 'huge-mib': { type: 'string', default: '2048' } },
});

interface Share {
  readonly url: string;
  readonly deleteSecret: string;
}

const blocks = (mib: number) => Array.from({ length: mib }, () => BLOCK);

async function send(
  url: string,
  method: string,
  status: number,
  headers: OutgoingHttpHeaders,
  body: Buffer[] = [],
) {
  const sending = Readable.from(body).pipe(request(url, { method, headers }));
  const [response] = (await once(sending, 'response')) as [IncomingMessage];
  if (response.statusCode !== status) throw new Error(`${response.statusCode}: ${await text(response)}`);
  return response;
}

async function upload(site: string, mib: number): Promise<Share> {
  const headers = { 'content-type': 'application/octet-stream', 'content-length': mib * MIB };
  const { id, deleteSecret } = JSON.parse(
    await text(await send(`${site}api/shares`, 'POST', 201, headers, blocks(mib))),
  );
  return { url: `${site}api/shares/${id}`, deleteSecret };
}

async function remove({ url, deleteSecret }: Share): Promise<void> {
  await text(await send(url, 'DELETE', 204, { authorization: `Bearer ${deleteSecret}` }));
}

async function readSomeRange({ url }: Share): Promise<void> {
  const offset = randomInt(MIB - RANGE_BYTES);
  const start = randomInt(LOAD_UPLOAD_MIB) * MIB + offset;
  const bytes = await buffer(
    await send(url, 'GET', 206, { range: `bytes=${start}-${start + RANGE_BYTES - 1}` }),
  );
  if (!bytes.equals(BLOCK.subarray(offset, offset + RANGE_BYTES)))
    throw new Error('A range came back wrong.');
}

async function digestOf(chunks: AsyncIterable<Buffer> | Buffer[]): Promise<string> {
  const hash = createHash('sha1');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

/** Has each client repeat `act` until the time is up. */
async function repeat(clients: number, act: () => Promise<void>): Promise<string> {
  const deadline = performance.now() + Number(options.seconds) * 1000;
  const timesMs: number[] = [];
  const errors: unknown[] = [];
  async function client() {
    for (let start = performance.now(); start < deadline; start = performance.now()) {
      await act().then(
        () => timesMs.push(performance.now() - start),
        (error) => errors.push(error),
      );
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  if (errors.length > 0) {
    console.error(errors[0]);
    process.exitCode = 1;
  }
  const [median, p99] = [0.5, 0.99].map((p) => quantile(timesMs, p)?.toFixed(0));
  return `${timesMs.length} done, ${errors.length} errors, median ${median} ms, p99 ${p99} ms`;
}

async function manyClients(site: string): Promise<string[]> {
  const share = await upload(site, LOAD_UPLOAD_MIB);
  const [reads, uploads] = await Promise.all([
    repeat(READERS, () => readSomeRange(share)),
    repeat(UPLOADERS, async () => remove(await upload(site, LOAD_UPLOAD_MIB))),
  ]);
  await remove(share);
  return [
    `${READERS} readers of 64 KiB ranges for ${options.seconds} s: ${reads}`,
    `${UPLOADERS} uploaders of ${LOAD_UPLOAD_MIB} MiB, then deleting, meanwhile: ${uploads}`,
  ];
}

async function oneHugeCapture(site: string): Promise<string[]> {
  const mib = Number(options['huge-mib']);
  const start = performance.now();
  const share = await upload(site, mib);
  const uploaded = performance.now();
  const digest = await digestOf(await send(share.url, 'GET', 200, {}));
  const [up, down] = [uploaded - start, performance.now() - uploaded].map((ms) => (ms / 1000).toFixed(1));
  await remove(share);
  if (digest !== (await digestOf(blocks(mib)))) throw new Error('The capture came back wrong.');
  return [`${mib} MiB: up in ${up} s, down in ${down} s`];
}

/** Each workload gets a fresh server, so that the peak is its own. */
async function report(storage: string, workload: (site: string) => Promise<string[]>): Promise<void> {
  const args = ['serve', '--port', '0', '--storage', storage, '--uploads-per-minute', '1000000'];
  const server = spawn(process.execPath, [CLI, ...args], {
    env: { ...process.env, RANGESCOPE_TOKEN: '' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const lines = await workload(await addressOf(server));
    const peakKib = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'latin1'))![1]);
    for (const line of [...lines, `  the server's peak memory: ${((peakKib * 1024) / 1e6).toFixed(0)} MB`])
      console.log(`  ${line}`);
  } finally {
    server.kill();
    await once(server, 'exit');
  }
}

const folder = scratchFolder();
console.log(`${availableParallelism()} cores of ${cpus()[0].model.trim()}, Node ${process.version}`);
for (const storage of hasS3 ? [folder, await newS3Storage()] : [folder]) {
  console.log(storage === folder ? 'Folder' : 'S3');
  for (const workload of [manyClients, oneHugeCapture]) await report(storage, workload);
}
if (!hasS3) console.log('S3 was not measured: `source .ci/s3` first.');
