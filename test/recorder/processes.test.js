import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { describe, expect, test, vi } from 'vitest';
import { run } from '../support/cli.js';
import { compile, lacksNvtx, newPath, readCapture, recordWell, story } from './support.js';

const distinct = (records, key) => [...new Set(records.map((record) => record[key]))];

describe.skipIf(lacksNvtx())('threads and processes', () => {
  test('threads lose nothing and share no id', async () => {
    const { of } = await recordWell([compile('threads')]);
    for (const ev of ['string', 'push', 'pop', 'rangeStart', 'rangeEnd', 'counter'])
      expect(of(ev)).toHaveLength(20_000);
    expect(distinct(of('string', 'rangeStart'), 'id')).toHaveLength(40_000);
    expect(distinct(of('push', 'pop', 'counter'), 'domain')).toHaveLength(1);
    expect(distinct(of('thread'), 'tid').toSorted()).toEqual(distinct(of('push'), 'tid').toSorted());
  });

  test('a forked child has its parent’s definitions but not its ranges, and exec reuses no id', async () => {
    const capture = await recordWell([compile('family')]);
    const [parent, ...descendants] = distinct(capture.of('process'), 'pid');
    const of = (pid, ev) => capture.of(ev).filter((record) => record.pid === pid);
    const image = (name) => [`push ${name}`, 'rangeStart open at the fork', 'rangeEnd', 'pop'];
    expect(story(capture, ({ pid }) => pid === parent)).toEqual([...image('first'), ...image('second')]);
    expect(distinct(of(parent, 'domain'), 'domain')).toHaveLength(2);
    expect(distinct(of(parent, 'rangeStart'), 'id')).toHaveLength(2);

    expect(descendants).toHaveLength(2);
    for (const child of descendants) {
      expect(story(capture, ({ pid }) => pid === child)).toEqual(['rangeStart first', 'rangeEnd']);
      const [{ domain, t, tid }] = of(child, 'rangeStart');
      expect(tid).toBe(child);
      expect(of(child, 'domain')).toMatchObject([{ domain, name: 'first' }]);
      expect(of(child, 'category')).toMatchObject(['old name', 'new name'].map((name) => ({ domain, name })));
      expect(t).toBeGreaterThan(of(parent, 'push')[0].t);
      expect(t).toBeLessThan(of(parent, 'pop')[0].t);
    }
  });

  test('programs that a shell runs at once, in another folder, share the capture', async () => {
    const script = 'cd / && for i in 1 2 3; do "$0" & done; wait';
    const { of } = await recordWell(['sh', '-c', script, compile('threads')]);
    expect(distinct(of('process'), 'pid')).toHaveLength(3);
    expect(of('pop')).toHaveLength(60_000);
  });

  test.each([
    ['has yet to call NVTX', 'late', []],
    ['has joined, and has wiped its environment', 'early', ['mark before']],
  ])('a daemon that %s is named, and recorded after the program ends', async (_, when, before) => {
    const gate = newPath();
    execFileSync('mkfifo', [gate]);
    const { stderr, path } = await recordWell([compile('daemon'), when, gate]);
    await writeFile(gate, '');
    const { of } = await vi.waitFor(
      () => {
        const capture = readCapture(path);
        expect(story(capture)).toEqual([...before, ...Array(500).fill(['push serving', 'pop']).flat()]);
        return capture;
      },
      { timeout: 30_000 },
    );
    expect(stderr).toContain(`Still running, and still recorded: process ${of('push')[0].pid} (`);
    expect(JSON.parse((await run(['stats', '--json', path])).stdout).counts.ranges).toBe(500);
  });

  test('copies of NVTX share domains and stacks', async () => {
    const capture = await recordWell([compile('copies'), compile('copies', '-shared', '-fPIC')]);
    expect(story(capture)).toEqual(['push across copies', 'pop', 'mark after unloading']);
    expect(capture.of('process', 'domain')).toHaveLength(2);
  });
});
