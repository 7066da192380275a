// What the browser's processes use, read from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const SAMPLE_MS = 50;
const SAMPLES_BETWEEN_LISTINGS = 20;
const IDLE_TICKS_PER_SECOND = 5;
const MAX_IDLE_WAIT_SECONDS = 20;

/** The fields of a process's `stat` after its name; none if it has gone. */
function statOf(pid: number): number[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    return stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .map(Number);
  } catch {
    return [];
  }
}

function descendants(): number[] {
  const all = readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .map((pid) => ({ pid, parent: statOf(pid)[1] }));
  const found = [process.pid];
  for (const known of found) for (const { pid, parent } of all) if (parent === known) found.push(pid);
  return found.slice(1);
}

function total(pids: readonly number[], measure: (stat: number[]) => number): number {
  return pids.reduce((sum, pid) => sum + (measure(statOf(pid)) || 0), 0);
}

export async function untilIdle(): Promise<void> {
  const ticks = () => total(descendants(), (stat) => stat[11] + stat[12]);
  for (let waited = 0; waited < MAX_IDLE_WAIT_SECONDS; waited++) {
    const before = ticks();
    await sleep(1000);
    if (ticks() - before < IDLE_TICKS_PER_SECOND) return;
  }
}

export function residentMb(pids = descendants()): number {
  return (total(pids, (stat) => stat[21]) * 4096) / 1e6;
}

/** Starts watching resident memory. The returned function stops, and gives the peak above the start in MB. */
export function watchMemory(): () => number {
  let pids = descendants();
  const idleMb = residentMb(pids);
  let peakMb = idleMb;
  let samples = 0;
  const timer = setInterval(() => {
    if (++samples % SAMPLES_BETWEEN_LISTINGS === 0) pids = descendants();
    peakMb = Math.max(peakMb, residentMb(pids));
  }, SAMPLE_MS);
  return () => {
    clearInterval(timer);
    return peakMb - idleMb;
  };
}
