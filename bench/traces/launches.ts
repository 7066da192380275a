import { NAMES } from './compact.ts';
import { Random } from './random.ts';

/** An annotated operation: a range, a query and a launch on the CPU, and a kernel. Each is a start and an end. */
export interface Launch {
  /** The query's correlation id. The launch's is the next. */
  readonly id: number;
  /** An index into `NAMES` and `KERNELS`. */
  readonly name: number;
  readonly range: readonly [number, number];
  readonly query: readonly [number, number];
  readonly call: readonly [number, number];
  readonly kernel: readonly [number, number];
}

export const PID = 4321;
export const KERNELS = NAMES.map((name) => `void ops::${name}_kernel<float, 128>(float const*, float*, int)`);
const RANGES_PER_LAUNCH = 4;

export function* launches(rangeCount: number): Generator<Launch> {
  const random = new Random(1);
  let [cpuNs, gpuNs] = [0, 0];
  const step = () => (cpuNs += random.gapNs());
  for (let made = 0; made < rangeCount; made += RANGES_PER_LAUNCH) {
    const startNs = step();
    const query = [step(), step()] as const;
    const call = [step(), step()] as const;
    const kernelNs = Math.max(gpuNs, cpuNs) + random.gapNs();
    gpuNs = kernelNs + random.between(2000, 18_000);
    const name = Math.floor(random.next() * random.next() * NAMES.length);
    yield { id: made / 2 + 1, name, range: [startNs, step()], query, call, kernel: [kernelNs, gpuNs] };
  }
}
