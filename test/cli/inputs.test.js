import { readdirSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { atp, begin, end, launch, markers, section } from '../support/amd.js';
import { tar } from '../support/archives.js';
import { run, scratchFolder } from '../support/cli.js';
import { doublingName } from '../support/hostile.js';
import { makeDatabase } from '../support/nsight.js';
import { X } from '../support/open.js';

function scratch() {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  return folder;
}

async function stats(inputs, options) {
  return JSON.parse((await run(['stats', ...inputs, '--json'], options)).stdout);
}

test('an .atp file brings the markers beside it, once', async () => {
  const folder = scratch();
  const trace = folder.write(
    'run.atp',
    atp(section('ocl Timestamp Output', { 7: [launch('blur', 1, [9, 20])] })),
  );
  const beside = folder.write('run.amdtperfmarker', markers({ 7: [begin('step', 0), end(8)] }));
  folder.write('other.amdtperfmarker', markers({ 8: [begin('other', 0), end(8)] }));
  for (const inputs of [[trace], [beside, trace]])
    expect(await stats(inputs)).toMatchObject({ counts: { ranges: 3 }, notices: [] });
  expect((await run(['stats', trace])).stderr).toMatch(/Also reading .*run\.amdtperfmarker/);
});

test('a folder with captures of its own is not read deeper', async () => {
  const folder = scratch();
  for (const path of ['rank0.json', 'old/rank0.json']) folder.write(path, [X('a', 0, 1)]);
  expect((await stats([folder.path])).counts.ranges).toBe(1);
});

test('a folder with none is read with those inside it, and namesakes are told apart', async () => {
  const folder = scratch();
  for (const node of ['n1', 'n0'])
    folder.write(`${node}/trace.json`, `{"traceEvents":[${JSON.stringify(X('a', 0, 1))}`);
  folder.write('.cache/trace.json', [X('a', 0, 1)]);
  folder.write('job.sh', 'srun train');
  const { counts, notices } = await stats([folder.path]);
  expect(counts.ranges).toBe(2);
  expect(notices.map(({ message }) => message.split(/: |\. /)[0])).toEqual([
    'Passed over, as not captures',
    'n0/trace.json',
    'n1/trace.json',
  ]);
});

test.skipIf(process.platform !== 'linux')('a file whose name is not UTF-8 is named in a notice', async () => {
  const folder = scratch();
  folder.write('rank0.json', [X('a', 0, 1)]);
  writeFileSync(Buffer.from(`${folder.path}/caf\xe9.json`, 'latin1'), JSON.stringify([X('a', 0, 1)]));
  expect((await stats([folder.path])).notices).toMatchObject([
    { message: expect.stringContaining('caf\ufffd.json') },
  ]);
});

test.each([['stats'], ['--no-open']])('%s refuses a folder with no captures', async (command) => {
  const folder = scratch();
  folder.write('job.sh', 'srun train');
  expect(await run([command, folder.path])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/holds no captures/),
  });
});

test('threads share out a large archive, and what it was unpacked to is removed', async () => {
  const [folder, temporary] = [scratch(), scratch()];
  const rank = JSON.stringify(
    Array.from({ length: 5000 }, (_, i) => X('a', i, 1, { args: { note: 'x'.repeat(900) } })),
  );
  const archive = gzipSync(
    await tar(Object.fromEntries(Array.from({ length: 8 }, (_, i) => [`rank${i}.json`, rank]))),
    { level: 1 },
  );
  const { counts } = await stats([folder.write('run.tgz', archive)], { env: { TMPDIR: temporary.path } });
  expect([counts.ranges, readdirSync(temporary.path)]).toEqual([40_000, []]);
}, 60_000);

test('a C++ name that would spell out to terabytes stays mangled', async () => {
  const name = doublingName(35);
  const profile = await makeDatabase({
    StringTable: [{ _id_: 1, value: name }],
    CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: [{ start: 1, end: 2, deviceId: 0, streamId: 7, name: 1 }],
  });
  expect(await stats([scratch().write('run.nvvp', profile)])).toMatchObject({
    names: [{ name }],
    notices: [{ code: 'huge-name' }],
  });
});
