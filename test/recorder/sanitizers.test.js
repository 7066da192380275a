import { describe, expect, test } from 'vitest';
import { compile, compilerTakes, lacks, lacksNvtx, recordWell } from './support.js';
import { valuesFile } from './values.js';

const NO_NVTX = lacksNvtx();
const awkwardValues = () =>
  valuesFile([
    ['a', Buffer.from('cut short \xf0\x9f', 'latin1')],
    ['a', Buffer.alloc(400_000, 1)],
    ['w', new Uint32Array(5000).fill(0xffffffff)],
    ...[5e-324, 1e-14, 1 / 3, 2 ** 52, 1e308].map((value) => ['d', Float64Array.of(value)]),
    ['i', BigInt64Array.of(-(2n ** 63n))],
  ]);
const CLIENTS = {
  calls: () => ['marks', 'stacks', 'overlapping', 'payloads', 'names', 'resources', 'domains'],
  extensions: () => ['counters', 'group', 'batch', 'payloads', 'named', 'unread'],
  values: () => [awkwardValues()],
  threads: () => [],
  family: () => [],
};

for (const sanitizer of ['address,undefined', 'thread']) {
  const flag = `-fsanitize=${sanitizer}`;
  describe.skipIf(NO_NVTX || lacks(flag, compilerTakes(flag)))(`with ${flag}`, () => {
    test.each(Object.keys(CLIENTS))('finds nothing in %s', async (client) => {
      // Older sanitizers crash under newer kernels' address randomisation.
      const command = ['setarch', '-R', compile(client, flag), ...CLIENTS[client]()];
      const { stderr } = await recordWell(command, { env: { CC: `cc -g ${flag}` } });
      expect(stderr).toMatch(/^Recorded [\d,]+ events/);
      expect(stderr).not.toMatch(/Sanitizer|runtime error/);
    });
  });
}
