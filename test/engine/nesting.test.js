import { expect, test } from 'vitest';
import { noticesOf, open, rangesOf, X } from '../support/open.js';
import { refusalOf } from '../support/sound.js';

const LIST = '{"traceEvents":[';

test.each(['[', '{"a":', '{"a":[', '{"ph":"X","args":[', '{"ph":"X","args":', LIST])(
  '%s a million times over is refused',
  async (level) => {
    expect(await refusalOf(LIST + level.repeat(1e6))).toMatch(/nest more than 100,000 deep/);
  },
);

test('an event that nests too deep loses only itself', async () => {
  const deep = `{"ph":"X","ts":1,"args":${'{"a":['.repeat(1000)}${']}'.repeat(1000)}}`;
  const trace = await open(`${LIST}${deep},${JSON.stringify(X('next', 2, 1))}]}`);
  expect(rangesOf(trace).map(({ name }) => name)).toEqual(['next']);
  expect(noticesOf(trace)).toHaveProperty('broken-event');
});
