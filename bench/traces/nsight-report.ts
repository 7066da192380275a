// The numbers are protobuf field numbers, as workers/import/nsight/report reads them.
import { writeFileSync } from 'node:fs';
import { Bytes, lz4Block } from './binary.ts';
import { NAMES } from './compact.ts';
import { KERNELS, launches, PID } from './launches.ts';

const PROCESS = 2 ** 48 + PID * 2 ** 24;
const THREAD = PROCESS + PID;
const LAUNCHES_PER_BATCH = 1750;
const STRINGS = ['cudaGetDevice_v3020', 'cudaLaunchKernel_v7000', ...KERNELS];

export function writeNsightReport(path: string, eventCount: number): void {
  const [out, batch, frame] = [new Bytes(), new Bytes(), new Bytes()];
  function packBatch(): void {
    const raw = frame.delimited(() => frame.raw(batch.take())).take();
    const block = lz4Block(raw);
    out.varint(block.length).varint(raw.length).raw(block);
  }
  const event = (type: number, field: number, write: () => void) =>
    batch.message(1, () => batch.number(1, type).message(field, write));
  const apiCall = ([startNs, endNs]: readonly number[], id: number, name: number) =>
    event(48, 108, () =>
      batch
        .number(1, startNs)
        .number(2, endNs)
        .number(3, id)
        .number(6, 0)
        .number(7, name)
        .number(8, 0)
        .number(13, THREAD),
    );

  const sectionAt = out.raw('NVIDIA Tegra Profiler Report 1.').length;
  const framesAt = out.raw('QDTEXT00').length;
  out.varint(0).varint(0);
  let launched = 0;
  for (const { id, name, range, query, call, kernel } of launches(eventCount)) {
    event(59, 102, () =>
      batch
        .number(1, 59)
        .number(2, range[0])
        .text(7, NAMES[name])
        .number(9, THREAD)
        .number(10, range[1])
        .number(13, 0),
    );
    apiCall(query, id, 0);
    apiCall(call, id + 1, 1);
    event(79, 107, () => {
      [...kernel, id + 1, 0, 1, 7].forEach((value, i) => batch.number(i + 1, value));
      batch.number(8, PROCESS).message(101, () => {
        for (const field of [1, 2, 3]) batch.number(field, name + 2);
        [4096, 1, 1, 128, 1, 1, 0, 0, 0, 0, 0, 32].forEach((value, i) => batch.number(i + 10, value));
      });
    });
    if (++launched % LAUNCHES_PER_BATCH === 0) packBatch();
  }
  if (batch.length > 0) packBatch();
  const stringsAt = out.length;
  for (const text of STRINGS) batch.text(1, text);
  packBatch();

  const offsetsAt = out.length;
  const contentsAt = out.text(1, 'lz4').number(2, stringsAt - framesAt).length;
  out.message(1, () =>
    out
      .text(1, 'Raw Sampling Data')
      .number(2, sectionAt)
      .number(3, offsetsAt - sectionAt),
  );
  out.message(1, () =>
    out
      .text(1, 'Sampling Data Offsets')
      .number(2, offsetsAt)
      .number(3, contentsAt - offsetsAt),
  );
  writeFileSync(path, out.fixed(8, contentsAt).raw('U3w[END]').take());
}
