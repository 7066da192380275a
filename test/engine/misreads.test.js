import { describe, expect, test } from 'vitest';
import { arrowsOf, byName, dump, event, noticesOf, open, rangesOf, X } from '../support/open.js';

describe('decimal commas', () => {
  const line = (name, ts, dur, args) =>
    `{"ph":"X","name":"${name}","pid":1,"tid":1,"ts":${ts},"dur":${dur},"args":{${args}}}`;

  test('are read as points in times and arguments, and left alone in lists and text', async () => {
    const args =
      '"a": 0,250000, "grid": [4,1,1], "text": "\\"x\\": 1,5,", "deep": {"b": -1,5e+03}, "last": 7,5';
    const trace = await open(`[${line('first', 0, 1, '')},${line('k', '10,5', '2,25', args)}]`);
    expect(byName(trace).k).toMatchObject({
      startNs: 10_500,
      durNs: 2250,
      args: { a: '0.250000', grid: '[4,1,1]', text: '"x": 1,5,', deep: '{"b": -1.5e+03}', last: '7.5' },
    });
    expect(noticesOf(trace)).toEqual({ 'decimal-comma': 1 });
  });

  test('are read in quoted times', async () => {
    expect(rangesOf(await open(`[${line('k', '"1,5"', '"2,25"', '')}]`))).toMatchObject([{ durNs: 2250 }]);
  });

  test('are not guessed at where commas group thousands', async () => {
    const trace = await open(`[${line('bad', '1,234,567', '1,234', '')},${line('good', 0, 1, '')}]`);
    expect([Object.keys(byName(trace)), noticesOf(trace)]).toEqual([['good'], { 'broken-event': 1 }]);
  });

  test('give the same however the file is divided', async () => {
    const text = `[${Array.from({ length: 40 }, (_, i) => line(`k${i}`, `${i},5`, '0,25', `"n": ${i % 3},5`)).join(',\n')}]`;
    const whole = dump(await open(text));
    expect([whole.ranges.length, whole.notices]).toEqual([40, { 'decimal-comma': 40 }]);
    expect(dump(await open(text, { chunkBytes: 7 }))).toEqual(whole);
    expect(dump(await open(text, { sliceBytes: 300 }))).toEqual(whole);
  });
});

test('a whole trace in the place of the list of events opens, with its other members', async () => {
  const inner = { baseTimeNanoseconds: 5000, traceEvents: [X('a', 1, 2), X('b', 5, 3)] };
  expect(dump(await open({ traceEvents: inner, more: 1 }))).toEqual(dump(await open(inner)));
});

describe('flows', () => {
  /** Each point is a phase and a time, and lies in a range of its own that is named for both. */
  const opened = (text, more) =>
    open(
      text.split(' ').flatMap((name, tid) => {
        const ts = Number(name.slice(1));
        return [
          X(name, ts, 1, { tid }),
          event(name[0], 'flow', ts, { tid, id: 1, cat: 'q', bp: 'e', ...more }),
        ];
      }),
    );

  test.each([
    ['f8 s10', ['s10 f8'], 0],
    ['f7 f8 s10', ['s10 f7', 's10 f8'], 0],
    ['t8 s10 f20', ['s10 t8', 't8 f20'], 0],
    ['f8 s10 f108 s110', ['s10 f8', 's110 f108'], 0],
    ['s10 f12 f108 s110', ['s10 f12', 's110 f108'], 0],
    // An id that is used again, in a recording that began or stopped in mid-flow.
    ['f8 s10 f50', ['s10 f50'], 1],
    ['s10 f108 s110', ['s10 f108'], 1],
    ['f8', [], 1],
    ['s10', [], 1],
    ['t8', [], 1],
    ['t8 f10', ['t8 f10'], 0],
  ])('%s makes the arrows %j, and leaves %i', async (points, arrows, left) => {
    const trace = await opened(points);
    expect(
      arrowsOf(trace)
        .map((ends) => ends.join(' '))
        .toSorted(),
    ).toEqual(arrows);
    expect(noticesOf(trace)).toEqual(left ? { 'unpaired-flow': left } : {});
  });

  test('a point on a thread with no ranges gets a notice', async () => {
    const trace = await open([
      X('a', 0, 5),
      event('s', 'x', 1, { id: 1 }),
      event('f', 'x', 2, { id: 1, tid: 2 }),
    ]);
    expect(noticesOf(trace)).toEqual({ 'flow-without-range': 1 });
  });

  test("PyTorch's half flows on calls that launch nothing get none", async () => {
    const call = X('cudaMalloc', 0, 5, { cat: 'cuda_runtime', args: { correlation: 4 } });
    expect((await open([call, event('f', 'ac2g', 0, { id: 4, cat: 'ac2g', bp: 'e' })])).notices).toEqual([]);
  });
});
