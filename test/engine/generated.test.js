import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { writeCompact } from '../../bench/traces/compact.ts';
import { writeNsightExport, writeNvprof } from '../../bench/traces/databases.ts';
import { writeNsightReport } from '../../bench/traces/nsight-report.ts';
import { writePerfetto, writeRocprof } from '../../bench/traces/perfetto.ts';
import { writeTracy } from '../../bench/traces/tracy.ts';
import { open } from '../support/open.js';
import { gpuOf, statsOf } from '../support/stats.js';

const folder = mkdtempSync(join(tmpdir(), 'rangescope-generated-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function generated(write, eventCount) {
  const path = join(folder, write.name);
  await write(path, eventCount);
  const trace = await open(readFileSync(path));
  expect(trace.notices).toEqual([]);
  return trace;
}

test("the benchmark's ranges total the same in JSON, Perfetto and Tracy", async () => {
  const { names, counts } = statsOf(await generated(writeCompact, 20_000));
  expect(statsOf(await generated(writePerfetto, counts.ranges * 2)).names).toEqual(names);
  expect(statsOf(await generated(writeTracy, counts.ranges)).names).toEqual(names);
});

test("the benchmark's launches give the same GPU time from every profiler", async () => {
  const timeOn = (trace) => {
    const { devices, projection } = gpuOf(trace);
    return [
      devices.map(({ ops, launchedOps, busyNs, spanNs }) => [ops, launchedOps, busyNs, spanNs]),
      projection,
    ];
  };
  const wanted = timeOn(await generated(writeNsightExport, 8000));
  expect(wanted[0]).toMatchObject([[2000, 2000, expect.any(Number), expect.any(Number)]]);
  expect(timeOn(await generated(writeNsightReport, 8000))).toEqual(wanted);
  expect(timeOn(await generated(writeNvprof, 8000))).toEqual(wanted);
  expect(timeOn(await generated(writeRocprof, 16_000))).toEqual(wanted);
});
