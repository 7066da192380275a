import { Readable } from 'node:stream';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  NoSuchKey,
  NotFound,
  paginateListObjectsV2,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import type { Entry, Store } from './store.ts';

const CONNECT_MS = 10_000;
const SILENCE_MS = 180_000;

function ignoreMissing(error: unknown): undefined {
  if (!(error instanceof NoSuchKey || error instanceof NotFound)) throw error;
}

function newClient(): S3Client {
  const { AWS_ENDPOINT_URL, AWS_ENDPOINT_URL_S3, AWS_REGION } = process.env;
  const isOtherVendor = Boolean(AWS_ENDPOINT_URL_S3 || AWS_ENDPOINT_URL);
  return new S3Client({
    // With no region, the client would ask EC2's metadata service for one.
    ...(isOtherVendor && { forcePathStyle: true, region: AWS_REGION || 'us-east-1' }),
    // By default a stream is sent with a trailing checksum, which not every store can read.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: {
      connectionTimeout: CONNECT_MS,
      socketTimeout: SILENCE_MS,
      // Each download holds a socket, so under the default of 50, slow readers would stall everyone.
      httpAgent: { maxSockets: Infinity },
      httpsAgent: { maxSockets: Infinity },
    },
  });
}

/** `address` is `s3://BUCKET` or `s3://BUCKET/PREFIX`. */
export function s3Store(address: string): Store {
  const [Bucket, ...prefix] = address.split('/').filter(Boolean).slice(1);
  const objectAt = (key: string) => ({ Bucket, Key: [...prefix, key].join('/') });
  const client = newClient();
  return {
    // One request, not a multipart upload: S3 keeps all of it or none, so a crash leaves no parts to pay for.
    async put(key, size, bytes) {
      const failure = new AbortController();
      const stream = Readable.from(bytes, { objectMode: false }).on('error', (error) => failure.abort(error));
      // The client retries no stream, and an empty body need not be one.
      const Body = size > 0 ? stream : new Uint8Array();
      try {
        await client.send(new PutObjectCommand({ ...objectAt(key), Body, ContentLength: size }), {
          abortSignal: failure.signal,
        });
      } catch (error) {
        throw failure.signal.reason ?? error;
      } finally {
        stream.destroy();
      }
    },
    async sizeOf(key) {
      return (await client.send(new HeadObjectCommand(objectAt(key))).catch(ignoreMissing))?.ContentLength;
    },
    async read(key, { start, end }) {
      const command = new GetObjectCommand({ ...objectAt(key), Range: `bytes=${start}-${end}` });
      return (await client.send(command).catch(ignoreMissing))?.Body as Readable | undefined;
    },
    async list(folder) {
      const Prefix = objectAt(`${folder}/`).Key;
      const entries: Entry[] = [];
      for await (const page of paginateListObjectsV2({ client }, { Bucket, Prefix })) {
        for (const { Key, Size, LastModified } of page.Contents ?? []) {
          const name = Key!.slice(Prefix.length);
          // Some stores list the folder itself.
          if (name) entries.push({ name, size: Size!, modifiedMs: LastModified!.getTime() });
        }
      }
      return entries;
    },
    async remove(key) {
      // AWS takes a missing key as deleted, but Google Cloud Storage answers 404.
      await client.send(new DeleteObjectCommand(objectAt(key))).catch(ignoreMissing);
    },
  };
}
