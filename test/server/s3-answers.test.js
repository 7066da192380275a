// Answers that AWS and other vendors give, and that MinIO does not.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { s3Store } from '../../src/server/stores/s3.ts';
import { run } from '../support/cli.js';

afterEach(() => void vi.unstubAllEnvs());

/** Points this process and its children at a server on loopback, which `answer` speaks for. Returns its requests. */
async function mockS3(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const [status, body] = answer(request.method, new URL(request.url, 'http://s3').searchParams);
    request.resume().on('end', () => response.writeHead(status).end(body));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
  vi.stubEnv('AWS_ENDPOINT_URL_S3', `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'test');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'test');
  vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
  return requests;
}

const error = (status, code) => [status, `<Error><Code>${code}</Code><Message>${code}</Message></Error>`];

function page(names, next) {
  const objects = names.map(
    (name) =>
      `<Contents><Key>p/f/${name}</Key><Size>1</Size><LastModified>2020-01-01T00:00:00Z</LastModified></Contents>`,
  );
  const more = next ? `<NextContinuationToken>${next}</NextContinuationToken>` : '';
  return [
    200,
    `<ListBucketResult><IsTruncated>${Boolean(next)}</IsTruncated>${more}${objects.join('')}</ListBucketResult>`,
  ];
}

test('a listing goes through every page, even an empty one', async () => {
  const pages = { null: page(['', 'a'], 'second'), second: page([], 'third'), third: page(['b']) };
  await mockS3((_, query) => pages[query.get('continuation-token')]);
  expect((await s3Store('s3://bucket/p').list('f')).map(({ name }) => name)).toEqual(['a', 'b']);
});

test('deleting what has gone is no error, though the store says it is', async () => {
  const answers = [error(404, 'NoSuchKey'), error(403, 'AccessDenied')];
  await mockS3(() => answers.shift());
  const store = s3Store('s3://bucket');
  await expect(store.remove('f/a')).resolves.toBeUndefined();
  await expect(store.remove('f/a')).rejects.toThrow('AccessDenied');
});

test('an upload is plain bytes of a stated length, with no checksum after them', async () => {
  const requests = await mockS3(() => [200]);
  await s3Store('s3://bucket/p').put('f/a', 3, [Buffer.from('abc')]);
  const [{ url, headers }] = requests;
  expect([url.split('?')[0], headers['content-length']]).toEqual(['/bucket/p/f/a', '3']);
  expect(Object.keys(headers).filter((name) => /checksum|trailer|encoding/.test(name))).toEqual([]);
});

test('a bucket whose objects may not be read stops the server at the start', async () => {
  await mockS3((method) => ({ GET: page([]), PUT: [200], DELETE: [204], HEAD: [403] })[method]);
  expect(await run(['serve', '--port', '0', '--storage', 's3://bucket'], { timeout: 30_000 })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('may be read and written'),
  });
});
