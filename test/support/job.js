// A simulated data-parallel job, with causes planted in it.
import { randomNormal, range } from 'd3';
import { gpuOp } from './gpu.js';

const EPOCH_US = 1.7e15;
const COMPUTE_US = 20_000;

/**
 * One PyTorch trace for each rank. In each step every rank computes and then joins an all-reduce, once for
 * each of `transfersUs`. `extraUs(rank, step, bucket)` is added to its compute, and `skewUs(rank)` to its clock.
 */
export function job(random, options = {}) {
  const { ranks = 4, steps = 10, jitter = 0.02, transfersUs = [3000, 800], startUs = 0 } = options;
  const { extraUs = () => 0, skewUs = () => 0, worldSize = ranks, isNumbered = true } = options;
  const noise = randomNormal.source(random)(0, jitter * COMPUTE_US);
  const files = range(ranks).map((rank) => ({
    distributedInfo: isNumbered ? { rank, world_size: worldSize } : undefined,
    traceEvents: [],
  }));
  const zerosUs = range(ranks).map((rank) => EPOCH_US + startUs + Math.round(skewUs(rank)));
  let nowUs = 0;
  for (const step of range(steps)) {
    for (const [bucket, transferUs] of transfersUs.entries()) {
      const computesUs = files.map((_, rank) =>
        Math.max(Math.round(COMPUTE_US + noise() + extraUs(rank, step, bucket)), 1),
      );
      const endUs = Math.max(...computesUs) + transferUs;
      for (const [rank, computeUs] of computesUs.entries()) {
        const [atUs, waitUs] = [zerosUs[rank] + nowUs, endUs - computeUs + Math.floor(random() * 8)];
        files[rank].traceEvents.push(
          gpuOp('gemm', atUs, computeUs),
          gpuOp('ncclDevKernel_AllReduce', atUs + computeUs, waitUs, { stream: 20 }),
        );
      }
      nowUs += endUs + 10;
    }
  }
  return files;
}
