import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from './random.ts';
import { range, writeLaunch } from './shapes.ts';
import { TraceWriter } from './writer.ts';

const RANKS = 64;
const STEPS = 10;
const LAYERS = 64;
const LAYER_NS = 400_000;
const KERNELS = ['gemm_kernel', 'softmax_kernel', 'layer_norm_kernel', 'gelu_kernel', 'gemm_kernel'];
const ALL_REDUCE = 'ncclDevKernel_AllReduce_Sum_bf16_RING_LL(ncclDevKernelArgsStorage<4096ul>)';
const GROUP = ',"Collective name":"allreduce","Process Group Name":"0"';

/** The ranks reach its all-reduce at different times, and leave it together. */
function writeLayer(out: TraceWriter, random: Random, layer: number, fromNs: number): void {
  out.event(range(`layer ${layer}`, 1, 1, fromNs + 1000, 100_000, ',"cat":"user_annotation"'));
  let [callNs, startNs] = [fromNs + 2000, fromNs + 10_000];
  for (const name of KERNELS) {
    const durNs = random.between(20_000, 50_000);
    out.event(range('aten::linear', 1, 1, callNs, 5000, ',"cat":"cpu_op"'));
    writeLaunch(out, callNs + 1000, { name, stream: 7, startNs, durNs });
    callNs += 10_000;
    startNs += durNs + random.gapNs();
  }
  const durNs = fromNs + LAYER_NS - random.gapNs() - startNs;
  writeLaunch(out, callNs, { name: ALL_REDUCE, stream: 20, startNs, durNs, args: GROUP });
}

/** A folder with a file for each rank of a PyTorch run. `scale` multiplies the steps. */
export function writeRanks(folder: string, scale: number): void {
  mkdirSync(folder, { recursive: true });
  const stepNs = LAYERS * LAYER_NS;
  for (let rank = 0; rank < RANKS; rank++) {
    const opening = `{"distributedInfo":{"backend":"nccl","rank":${rank},"world_size":${RANKS}},"traceEvents":[\n`;
    const out = new TraceWriter(join(folder, `rank${rank}.json`), opening);
    const random = new Random(rank + 1);
    out.metadata('process_name', 1, 0, { name: 'python' });
    out.metadata('process_labels', 0, 0, { labels: 'GPU 0' });
    for (let step = 0; step < STEPS * scale; step++) {
      out.event(
        range(`ProfilerStep#${step}`, 1, 1, step * stepNs, stepNs - 1000, ',"cat":"user_annotation"'),
      );
      for (let layer = 0; layer < LAYERS; layer++)
        writeLayer(out, random, layer, step * stepNs + layer * LAYER_NS);
    }
    out.close('\n]}\n');
  }
}
