import { beforeAll, describe, expect, test } from 'vitest';
import { compile, lacksOpenAcc, recordWell, story } from './support.js';

describe.skipIf(lacksOpenAcc())('OpenACC', () => {
  let runtime;
  beforeAll(() => {
    runtime = compile('acc-runtime');
  });

  /** Nested as `outer[inner[]]`. The client sends its events on two threads, which must agree. */
  async function nestingOf(events) {
    const capture = await recordWell([runtime, ...events.split(' ')]);
    const [worker, main] = [false, true].map((isMain) =>
      story(capture, ({ pid, tid }) => (pid === tid) === isMain),
    );
    expect(worker).toEqual(main);
    return main.map((event) => event.replace(/^push (.*) \(.*/, '$1[').replace('pop', ']')).join('');
  }

  test('a program built by GCC gives balanced ranges in the OpenACC domain', async () => {
    const capture = await recordWell([compile('saxpy', '-fopenacc', '-foffload=disable')]);
    const names = [
      'device init',
      'enter data',
      'compute construct',
      'compute construct',
      'update',
      'exit data',
    ];
    expect(story(capture)).toEqual(names.flatMap((name) => [`push ${name}`, 'pop']));
    const [{ name, domain }] = capture.of('domain');
    expect(name).toBe('OpenACC');
    expect(capture.of('push', 'pop').filter((record) => record.domain !== domain)).toEqual([]);
  });

  test('each kind has its name, place and colour', async () => {
    const kinds = [
      'device_init',
      'device_shutdown',
      'enter_data',
      'exit_data',
      'update',
      'compute_construct',
      'enqueue_launch',
      'enqueue_upload',
      'enqueue_download',
      'wait',
    ];
    const { of } = await recordWell([runtime, ...kinds.flatMap((kind) => [`+${kind}`, `-${kind}`])]);
    const pushes = of('push').filter(({ pid, tid }) => pid === tid);
    expect(pushes).toMatchObject(
      kinds.map((kind) => ({
        name: `${kind.replace('enqueue_', '').replace('_', ' ')} (solve:42)`,
        function: 'solve',
        file: 'solver.f90',
        line: 42,
      })),
    );
    expect(new Set(pushes.map(({ color }) => color)).size).toBe(kinds.length);
  });

  test('a runtime with a wider device type gives ranges with no place, and a warning', async () => {
    const capture = await recordWell([compile('acc-runtime', '-DWIDE_DEVICE'), '+wait', '-wait']);
    expect(story(capture)).toEqual(['log', 'push wait', 'pop', 'push wait', 'pop']);
    expect(capture.stderr).toMatch(/unknown layout/);
  });

  test.each([
    ['an inner end', '+update +wait -update +exit_data -exit_data', 'update[wait[]]exit data[]'],
    ['an end before the next start', '+wait +wait -wait', 'wait[]wait[]'],
    ['a start', '+update -wait -update', 'update[wait[]]'],
    ['the last ends', '+update +wait', 'update[wait[]]'],
  ])('ranges balance when the runtime omits %s', async (_, events, nesting) => {
    expect(await nestingOf(events)).toBe(nesting);
  });
});
