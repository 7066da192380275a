import { range } from 'd3';
import { afterAll, describe, expect, test } from 'vitest';
import { run, scratchFolder } from '../support/cli.js';
import { simulate } from '../support/simulate.js';
import { record, streamOf } from '../support/stream.js';

const [PASSES, REFUSED, SLOWER] = [0, 1, 3];
const folder = scratchFolder();
afterAll(folder.remove);
let count = 0;

const fileOf = (content, ending = 'json') => folder.write(`run${count++}.${ending}`, content);

/** One file for each rank's knobs. */
function folderOf(seed, ranks) {
  const name = `job${count++}`;
  for (const [rank, knobs] of ranks.entries()) {
    const distributedInfo = { rank, world_size: ranks.length };
    folder.write(`${name}/rank${rank}.json`, { distributedInfo, traceEvents: simulate(seed + rank, knobs) });
  }
  return `${folder.path}/${name}`;
}

async function expectGate(before, after, ...statuses) {
  const { status, stdout, stderr } = await run(['compare', before, after, '--fail-above', '5', '--top', '1']);
  expect(statuses, `${stdout}${stderr}`).toContain(status);
}

describe.concurrent.each([
  ['with ProfilerStep', { hasAutogradThread: true }],
  ['with no range for a step', { hasAutogradThread: true, hasProfilerStep: false }],
])('the gate, %s,', (_, style) => {
  const runOf = (seed, ...knobs) => fileOf(simulate(seed, Object.assign({}, style, ...knobs)));
  const AHEAD = { syncsEachStep: false };
  const stalls = (machine, step) => machine.range('checkpoint', step === 5 ? 20_000 : 0);

  test.each([
    ['slower kernels that the host runs ahead of', AHEAD, { kernelUs: 340 }],
    ['a slower host', { kernelUs: 4 }, { operatorUs: 20 }],
    ['a slower loader', {}, { loadUs: 1000 }],
    ['time between steps', {}, { betweenUs: 1000 }],
    ['one step that stalls', {}, { inStep: stalls }],
    ['more layers', {}, { layers: 15 }],
    ['slower steps, of which there are fewer', {}, { kernelUs: 360, steps: 5 }],
  ])('fails %s', (_, both, change) => expectGate(runOf(1, both), runOf(2, both, change), SLOWER));

  test.each([
    ['another seed', {}, {}],
    ['more steps', {}, { steps: 13 }],
    ['fewer steps', {}, { steps: 5 }],
    ['more steps that the host runs ahead of', AHEAD, { steps: 13 }],
    ['more steps, with a loader that the GPU hides', { ...AHEAD, loadUs: 3000, steps: 3 }, { steps: 13 }],
    ['a slower host that the GPU hides', AHEAD, { operatorUs: 30 }],
    ['faster kernels', {}, { kernelUs: 200 }],
  ])('passes %s', (_, both, change) => expectGate(runOf(3, both), runOf(4, both, change), PASSES));

  test.each([
    ['fails one slow rank', { kernelUs: 340 }, SLOWER],
    ['passes equal ranks', {}, PASSES],
  ])('%s', (_, change, status) =>
    expectGate(
      folderOf(1, [style, style, style]),
      folderOf(4, [style, { ...style, ...change }, style]),
      status,
    ),
  );

  test('never passes a file that is cut', async () => {
    const text = JSON.stringify({ traceEvents: simulate(1, style) });
    const [whole, cut] = [fileOf(text), fileOf(text.slice(0, text.length * 0.7))];
    await expectGate(whole, cut, REFUSED, SLOWER);
    await expectGate(cut, whole, REFUSED, SLOWER);
  });
});

describe.concurrent('the gate, with no annotations,', () => {
  const runOf = (seed, knobs, dropped) =>
    fileOf(simulate(seed, knobs).filter(({ cat }) => !dropped.includes(cat)));

  test('fails more repeats of the same operators, which may be more layers', () =>
    expectGate(runOf(1, {}, ['user_annotation']), runOf(2, { steps: 13 }, ['user_annotation']), SLOWER));

  test('does not pass fewer steps of slower kernels', () => {
    const dropped = ['user_annotation', 'cpu_op'];
    return expectGate(runOf(1, {}, dropped), runOf(2, { steps: 5, kernelUs: 360 }, dropped), REFUSED, SLOWER);
  });
});

describe.concurrent('the gate never passes a recording that stops', () => {
  const records = range(10).flatMap((i) => [
    record('push', i * 1e6, { name: 'step' }),
    record('pop', i * 1e6 + 99e4),
  ]);
  const stream = streamOf(records);
  const array = JSON.stringify(simulate(1));

  test.each([
    ['in the middle of a line', stream, stream.slice(0, -100), 'jsonl'],
    [
      'between two events of a JSON object',
      `{"traceEvents":${array}}`,
      `{"traceEvents":${array.slice(0, array.indexOf('},{', 30_000) + 2)}`,
      'json',
    ],
    [
      'in the middle of an event of a JSON list',
      array,
      array.slice(0, array.indexOf('"name"', 30_000)),
      'json',
    ],
  ])('%s', (_, whole, cut, ending) =>
    expectGate(fileOf(whole, ending), fileOf(cut, ending), REFUSED, SLOWER),
  );
});
