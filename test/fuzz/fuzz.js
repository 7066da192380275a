// What Jazzer.js calls. An input's first byte picks one of the target's forms.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { TARGETS } from './targets.js';

const { TARGET, FOLDER } = process.env;
const forms = TARGETS[TARGET];

mkdirSync(`${FOLDER}/corpus`, { recursive: true });
forms.forEach(({ seeds }, form) =>
  seeds.forEach((seed, i) =>
    writeFileSync(`${FOLDER}/corpus/seed-${form}-${i}`, Buffer.concat([Buffer.of(form), seed])),
  ),
);

export function attempt(input) {
  return forms[(input[0] ?? 0) % forms.length].open(Buffer.from(input.subarray(1)));
}

/** Keeps the first input for each kind of failure, and goes on. */
export async function fuzz(input) {
  try {
    await attempt(input);
  } catch (error) {
    const kind = String(error?.message ?? error)
      .replaceAll(/\d+|Passed over .*?\. /gs, '')
      .slice(0, 80);
    const path = `${FOLDER}/finding-${createHash('sha1').update(kind).digest('hex').slice(0, 8)}`;
    if (existsSync(path)) return;
    writeFileSync(path, input);
    writeFileSync(`${path}.txt`, String(error?.stack ?? error));
  }
}
