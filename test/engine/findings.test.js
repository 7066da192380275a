import { randomLcg } from 'd3';
import { expect, test } from 'vitest';
import { wordingOf } from '../../src/reports/findings.ts';
import { queriesOn } from '../../workers/query/queries.ts';
import { gpuOp, launch, STARVED_GPU } from '../support/gpu.js';
import { job } from '../support/job.js';
import { event, openAll, X } from '../support/open.js';

const findingsIn = async (files, scope = {}) => queriesOn(await openAll(files)).findings(scope);
const claimsOf = (findings) => findings.map((finding) => wordingOf(finding).claim);

test('findings come largest first, and each has a place on the timeline', async () => {
  const findings = await findingsIn([STARVED_GPU]);
  expect(claimsOf(findings)).toEqual([
    'step itself takes 47% of the time on the CPU',
    'GPU 0 is idle 40% of the time, mostly while Thread 1 was in load batch',
    'One kernel takes 30% of the time on GPU 0: gemm',
    'load batch itself takes 27% of the time on the CPU',
    'Communication with no compute beside it takes 10% of the time on GPU 0',
    'Copies take 4% of the time on GPU 0',
  ]);
  expect(findings.every(({ range }) => range >= 0)).toBe(true);
  expect(findings[1].span).toMatchObject({ startNs: 50_000, endNs: 90_000 });
});

test('a range that reaches beyond the measured time counts only within it', async () => {
  const findings = await findingsIn([[X('main', 0, 1000), X('work', 0, 15)]], {
    within: { startNs: 10_000, endNs: 30_000 },
  });
  expect(findings.map(({ top, costNs }) => [top.name, costNs])).toEqual([
    ['main', 15_000],
    ['work', 5000],
  ]);
});

test("the profiler's own range is no finding", async () => {
  expect(
    await findingsIn([[X('PyTorch Profiler (0)', 0, 100, { cat: 'Trace' }), event('i', 'mark', 5)]]),
  ).toEqual([]);
});

test("clang's totals are no findings", async () => {
  const total = X('Total Frontend', 0, 90, { tid: 2, args: { count: 1, 'avg ms': 0 } });
  const findings = await findingsIn([[total, X('Frontend', 0, 90), X('Total recall', 90, 10)]]);
  expect(findings.map(({ top }) => top.name)).toEqual(['Frontend', 'Total recall']);
});

test('a call that waits for the GPU is not blamed on the CPU', async () => {
  const waits = [0, 60].map((ts) => X('cudaDeviceSynchronize', ts, 40, { cat: 'cuda_runtime' }));
  expect((await findingsIn([waits])).map(wordingOf)).toEqual([
    {
      claim: 'The CPU waits for the GPU 80% of the time, in cudaDeviceSynchronize',
      evidence:
        '80 µs of 100 µs, not counting what is nested in it on its track, in 2 runs, the longest of 40 µs.',
    },
  ]);
});

test('idle time with no launch in the capture names no cause', async () => {
  expect(claimsOf(await findingsIn([[gpuOp('k', 0, 1), gpuOp('k', 99, 1)]]))[0]).toBe(
    'GPU 0 is idle 98% of the time',
  );
});

test('idle time is not blamed on a range that covers little of it', async () => {
  const events = [0, 10, 1000].flatMap((ts, i) => [
    launch(i + 1, ts),
    gpuOp('k', ts + 2, 1, { correlation: i + 1 }),
  ]);
  expect(claimsOf(await findingsIn([[...events, X('brief', 2, 8)]]))[0]).toMatch(
    /mostly while Thread 1 was in code with no range around it$/,
  );
});

test('stutters, and a rank that keeps others waiting', async () => {
  const frames = [10, 10, 50, 10, 10].map((dur, i) => X(`Frame ${i}`, i * 50, dur));
  expect(claimsOf(await findingsIn([frames]))).toContain(
    'Frame takes over twice its median time in 1 of 5 cases',
  );
  const files = job(randomLcg(0.1), { ranks: 2, extraUs: (rank) => rank * 8000 });
  expect(claimsOf(await findingsIn(files))).toContain(
    'file1 keeps the others waiting: it comes last to 20 of 20 collectives',
  );
});
