// Captures that are extreme in one way each. `scale` multiplies whatever makes them so.
import { STEMS } from './compact.ts';
import { Random } from './random.ts';
import { microseconds, timestamp, TraceWriter } from './writer.ts';

const MILLION = 1_000_000;

export type WriteShape = (path: string, scale: number) => void;

/** Adds its own members after the range's. */
export function range(name: string, pid: number, tid: number, startNs: number, durNs: number, more = '') {
  return `{"name":"${name}","ph":"X","pid":${pid},"tid":${tid},"ts":${timestamp(startNs)},"dur":${microseconds(durNs)}${more}}`;
}

/** A call on the CPU, its kernel on a stream, and the flow between them, as PyTorch writes them. */
export function writeLaunch(
  out: TraceWriter,
  callNs: number,
  kernel: { name: string; stream: number; startNs: number; durNs: number; args?: string },
): void {
  const { name, stream, startNs, durNs, args = '' } = kernel;
  const id = out.eventCount;
  const flow = (phase: string, pid: number, tid: number, atNs: number) =>
    `{"name":"ac2g","cat":"ac2g","ph":"${phase}","bp":"e","id":${id},"pid":${pid},"tid":${tid},"ts":${timestamp(atNs)}}`;
  const onGpu = `,"cat":"kernel","args":{"device":0,"stream":${stream},"correlation":${id}${args}}`;
  out.event(
    range('cudaLaunchKernel', 1, 1, callNs, 3000, `,"cat":"cuda_runtime","args":{"correlation":${id}}`),
  );
  out.event(flow('s', 1, 1, callNs));
  out.event(range(name, 0, stream, startNs, durNs, onGpu));
  out.event(flow('f', 0, stream, startNs));
}

function shape(write: (out: TraceWriter, random: Random, scale: number) => void, lineEnd = '\n'): WriteShape {
  return (path, scale) => {
    const out = new TraceWriter(path, `{"traceEvents":[${lineEnd}`, `,${lineEnd}`);
    write(out, new Random(1), scale);
    out.close(`${lineEnd}]}`);
  };
}

/** Ranges with three children each, taking turns on four threads. */
function writeFamilies(
  out: TraceWriter,
  random: Random,
  count: number,
  nameOf: () => string,
  more = () => '',
) {
  for (let family = 0; family < count / 4; family++) {
    const [tid, startNs] = [1 + (family % 4), family * 10_000];
    out.event(range(nameOf(), 1, tid, startNs, random.between(31_000, 39_000), more()));
    for (const afterNs of [1000, 11_000, 21_000])
      out.event(range(nameOf(), 1, tid, startNs + afterNs, random.between(500, 9000), more()));
  }
}

/** They differ by more than a counter, so that no grouping makes them fewer. */
const names = shape((out, random, scale) =>
  writeFamilies(
    out,
    random,
    5 * MILLION * scale,
    () => `${random.pick(STEMS)}_${out.eventCount.toString(36)}`,
  ),
);

const threads = shape((out, random, scale) => {
  for (let tid = 1; tid <= 10_000 * scale; tid++) {
    out.metadata('thread_name', 1, tid, { name: `worker ${tid}` });
    for (let job = 0, nowNs = 0; job < 50; job++) {
      const durNs = random.between(20_000, 400_000);
      nowNs += random.between(1000, 400_000);
      out.event(range('job', 1, tid, nowNs, durNs));
      out.event(range(random.pick(STEMS), 1, tid, nowNs + 1000, random.between(1000, durNs - 2000)));
      nowNs += durNs;
    }
  }
});

const deep = shape((out, random, scale) => {
  const depth = 2000 * scale;
  const towerNs = depth * 2000;
  for (let tower = 0; tower < 500; tower++) {
    for (let level = 0; level < depth; level++) {
      const name = random.next() < 0.999 ? STEMS[level % STEMS.length] : 'detour';
      out.event(range(name, 1, 1, tower * towerNs + level * 900, towerNs - 1000 - level * 1800));
    }
  }
});

/** Each starts and ends after the one before, so that none holds another. */
const overlapping = shape((out, random, scale) => {
  const count = 100_000 * scale;
  for (let i = 0; i < count; i++) out.event(range(random.pick(STEMS), 1, 1, i * 1000, count * 1000));
});

/** One annotation launches them all. */
const flows = shape((out, random, scale) => {
  const count = MILLION * scale;
  out.event(range('epoch', 1, 1, 0, (count + 1) * 10_000, ',"cat":"user_annotation"'));
  for (let i = 0; i < count; i++) {
    const callNs = 1000 + i * 10_000;
    const [startNs, durNs] = [callNs + random.between(4000, 6000), random.between(1000, 7000)];
    writeLaunch(out, callNs, { name: `${random.pick(STEMS)}_kernel`, stream: 7 + (i % 4), startNs, durNs });
  }
});

const counters = shape((out, random, scale) => {
  const values = STEMS.slice(0, 10).map(() => 1000);
  for (let i = 0; i < 10 * MILLION * scale; i++) {
    const counter = i % values.length;
    values[counter] = Math.abs(values[counter] + random.between(-9, 9));
    out.event(
      `{"name":"${STEMS[counter]}","ph":"C","pid":1,"ts":${microseconds(i * 100)},"args":{"v":${values[counter]}}}`,
    );
  }
});

/** Nested begins and ends, the last first. */
const reversed = shape((out, random, scale) => {
  const count = 2 * MILLION * scale;
  const open: string[] = [];
  for (let nowNs = count * 5000; out.eventCount < count || open.length > 0; nowNs -= random.gapNs()) {
    const isEnd = out.eventCount < count && random.between(0, 7) >= open.length;
    if (isEnd) open.push(random.pick(STEMS));
    const [phase, name] = isEnd ? ['E', open.at(-1)] : ['B', open.pop()];
    out.event(`{"name":"${name}","ph":"${phase}","pid":1,"tid":1,"ts":${timestamp(nowNs)}}`);
  }
});

const spanning = shape((out, random, scale) => {
  const count = MILLION * scale;
  for (let i = 1; i <= count; i++)
    out.event(range(random.pick(STEMS), 1, 1, i * 5000, random.between(500, 4500)));
  out.event(range('everything', 1, 1, 0, (count + 2) * 5000));
});

const minified = shape((out, random, scale) => {
  const args = () => `,"args":{"id":${out.eventCount},"shape":[${random.between(1, 4096)},64]}`;
  writeFamilies(out, random, MILLION * scale, () => random.pick(STEMS), args);
}, '');

export const WIDE_SHAPES = {
  names,
  threads,
  deep,
  overlapping,
  flows,
  counters,
  reversed,
  spanning,
  minified,
};
