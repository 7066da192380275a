// The critical path: from the end of a job, back through whatever each thing waited for.
import { bisector } from 'd3';
import { lowerBound, withRoom } from '../../bytes/arrays.ts';
import { STEP_ROWS, type Work } from '../../query/pacing.ts';
import { spanOfTracks } from '../../query/scope.ts';
import { NO_RANGE, type TimeSpan, type Trace } from '../../trace/types.ts';
import { backwardPassesOf, type Handoff, handoffAt } from '../backward.ts';
import type { Course } from '../course.ts';
import type { Job } from '../jobs.ts';
import { type Thread, threadOf, threadOfTrack } from '../threads.ts';
import { type GpuOrder, NO_ROW } from './gpu-order.ts';
import { awaitedBy, isBlockingCall, predecessorOf } from './gpu-waits.ts';
import { type BusyRuns, lockStops, type Stop, StopFinder } from './stops.ts';

/** Only the busiest threads are tried as the one that another waited for. */
const MAX_WAKERS = 16;
/** A thread wakes within this time of the work that it waited for, and within this share of its wait. */
const WAKE_NS = 2_000_000;
const WAKE_SHARE = 0.05;
const MIN_WAKE_NS = 20_000;
/** Operations with no call follow each other this closely if they were queued. */
const MAX_UNASKED_GAP_NS = 50_000;

/** What a leg of the path is. Its owner is a place in the job's threads, a lock's range, or else a row of the GPU's work. */
export const [ON_THREAD, BLOCKED, RUNNING] = [0, 1, 2];
/** Before the operation starts: since its launch, since what it waited for ended, or for no known reason. */
export const [LAUNCHED, QUEUED, UNEXPLAINED] = [3, 4, 5];

/** Leg `n` lasts from `edgeNs[n]` to `edgeNs[n + 1]`, so each nanosecond of the capture is in just one. */
export interface CriticalPath {
  readonly job: Job;
  readonly gpu: GpuOrder;
  readonly edgeNs: Float64Array;
  readonly type: Uint8Array;
  readonly owner: Uint32Array;
  /** When, on the path, a thread was in a call that is meant to wait for the GPU. */
  readonly syncNs: readonly number[];
}

interface ThreadFacts {
  /** In order of start. */
  readonly stops: readonly Stop[];
  readonly busy: BusyRuns;
  /** When its first range starts. */
  readonly firstNs: number;
}

/** Where the walk is: on a thread, at a row of the GPU's work, or done. */
type Place = Thread | number | undefined;

const byStart = bisector((stop: Stop) => stop.startNs);

/** Each GPU has a helper of its own. Of those that work at once, the caller waits for the last. */
function lastToEnd(handoffs: readonly Handoff[]): Handoff[] {
  const kept: Handoff[] = [];
  for (const handoff of handoffs.toSorted((a, b) => b.endNs - a.endNs))
    if (handoff.endNs <= (kept.at(-1)?.startNs ?? Infinity)) kept.push(handoff);
  return kept.toReversed();
}

class Walk {
  private atNs: number;
  private count = 0;
  private edgeNs = new Float64Array(64);
  private type = new Uint8Array(64);
  private owner = new Uint32Array(64);
  private readonly facts = new Map<Thread, ThreadFacts>();
  private readonly syncNs: number[] = [];
  private readonly enteredNs = new Map<Thread, number>();
  private readonly placeOfThread: Map<number, number>;
  /** The threads that wait for the current one, each to be taken up again at its time. */
  private readonly waiting: { thread: Thread; atNs: number }[] = [];

  constructor(
    private readonly trace: Trace,
    private readonly job: Job,
    private readonly gpu: GpuOrder,
    private readonly span: TimeSpan,
  ) {
    this.atNs = span.endNs;
    this.placeOfThread = new Map(job.threads.map(({ id }, place) => [id, place]));
  }

  *run(): Work<CriticalPath> {
    const { job, gpu, span } = this;
    let place: Place = job.lead;
    const last = gpu.byEnd.at(-1);
    // Whether or not a thread waits for it, the GPU's work has to be done.
    if (last !== undefined) {
      this.backTo(
        gpu.endNs[last],
        job.lead ? ON_THREAD : UNEXPLAINED,
        job.lead ? this.placeOf(job.lead) : last,
      );
      place = last;
    }
    for (let steps = 0; place !== undefined && this.atNs > span.startNs; steps++) {
      place = typeof place === 'number' ? this.backFromOperation(place) : yield* this.backOnThread(place);
      if (steps % STEP_ROWS === 0) yield;
    }
    const { count } = this;
    this.edgeNs[count] = span.startNs;
    return {
      job,
      gpu,
      edgeNs: this.edgeNs.slice(0, count + 1).reverse(),
      type: this.type.slice(0, count).reverse(),
      owner: this.owner.slice(0, count).reverse(),
      syncNs: this.syncNs.toReversed(),
    };
  }

  private placeOf({ id }: Thread): number {
    return this.placeOfThread.get(id)!;
  }

  /** Gives the time back to `timeNs` to an owner. */
  private backTo(timeNs: number, type: number, owner: number): void {
    const toNs = Math.max(timeNs, this.span.startNs);
    if (toNs >= this.atNs) return;
    const leg = this.count;
    if (leg === 0 || this.type[leg - 1] !== type || this.owner[leg - 1] !== owner) {
      this.count++;
      (this.edgeNs = withRoom(this.edgeNs, leg + 2))[leg] = this.atNs;
      (this.type = withRoom(this.type, leg + 2))[leg] = type;
      (this.owner = withRoom(this.owner, leg + 2))[leg] = owner;
    }
    this.atNs = toNs;
  }

  /** The job's own, which has only the tracks in the scope. */
  private ownThread(thread: Thread | undefined): Thread | undefined {
    return thread && this.job.threads[this.placeOfThread.get(thread.id) ?? -1];
  }

  private backFromOperation(row: number): Place {
    const { trace, gpu, job } = this;
    this.waiting.length = 0;
    this.backTo(gpu.startNs[row], RUNNING, row);
    const call = gpu.launch[row];
    const before = predecessorOf(trace, gpu, row);
    // Unified memory's copies have no call: they follow from what the program touches.
    const isUnasked = call === NO_RANGE && gpu.launchNs.length > 0 && before !== NO_ROW && job.lead;
    if (isUnasked && this.atNs - gpu.endNs[before] > MAX_UNASKED_GAP_NS) return job.lead;
    if (before !== NO_ROW) {
      this.backTo(gpu.endNs[before], call === NO_RANGE ? UNEXPLAINED : QUEUED, row);
      return before;
    }
    if (call === NO_RANGE && job.lead) return job.lead;
    if (call !== NO_RANGE) this.backTo(trace.ranges.startNs[call] + trace.ranges.durNs[call], LAUNCHED, row);
    const thread = call === NO_RANGE ? undefined : this.ownThread(threadOf(trace, call));
    if (thread) return thread;
    // The call is on a track that is left out, so all that can be said is when the GPU last worked.
    const earlier = gpu.byEnd[lowerBound(gpu.sortedEndNs, this.atNs + 1) - 1];
    this.backTo(
      earlier < row ? gpu.endNs[earlier] : row > 0 ? gpu.endNs[row - 1] : -Infinity,
      UNEXPLAINED,
      row,
    );
    return earlier < row ? earlier : row > 0 ? row - 1 : undefined;
  }

  private *factsOf(thread: Thread): Work<ThreadFacts> {
    const { trace, job, span } = this;
    if (this.facts.has(thread)) return this.facts.get(thread)!;
    const { stops, busy } = yield* new StopFinder(trace, thread, job.span).walk(span);
    const passes = backwardPassesOf(trace);
    const handoffs = job.threads
      .slice(0, MAX_WAKERS)
      .flatMap((one) => passes.handoffsTo(threadOfTrack(trace, one.id)!))
      .toSorted((a, b) => a.startNs - b.startNs);
    const given = lastToEnd(handoffs.filter(({ caller }) => caller.id === thread.id));
    const taken = handoffs.filter(({ helper }) => helper.id === thread.id);
    // In a backward pass the caller waits for its helper, and the helper for nothing but the GPU.
    const isExplained = ({ type, startNs }: Stop) =>
      handoffAt(given, startNs) ?? (type !== 'call' && handoffAt(taken, startNs));
    const all = [...stops.filter((stop) => !isExplained(stop)), ...(yield* lockStops(trace, thread))];
    for (const { caller, helper, startNs, endNs } of [...given, ...taken]) {
      const [type, other] =
        caller.id === thread.id ? (['handoff', helper] as const) : (['helping', caller] as const);
      if (this.ownThread(other))
        all.push({ type, startNs, endNs, range: NO_RANGE, other: this.ownThread(other) });
    }
    // Of those that start together, a thread's help is met last, since the walk goes backwards.
    all.sort((a, b) => a.startNs - b.startNs || Number(b.type === 'helping') - Number(a.type === 'helping'));
    const { startNs } = spanOfTracks(trace, threadOfTrack(trace, thread.id)!.tracks, span);
    return this.facts.set(thread, { stops: all, busy, firstNs: startNs }).get(thread)!;
  }

  private *backOnThread(thread: Thread): Work<Place> {
    const { stops, firstNs } = yield* this.factsOf(thread);
    const [place, floor] = [this.placeOf(thread), this.waiting.at(-1)];
    const { lead } = this.job;
    // Threads that seem to wait for each other would hold the walk for ever, so the one that it comes back to keeps the time.
    if (this.enteredNs.get(thread) === this.atNs)
      this.backTo(stops[byStart.left(stops, this.atNs) - 1]?.startNs ?? -Infinity, ON_THREAD, place);
    this.enteredNs.set(thread, this.atNs);
    // Before a thread's first range, whoever started it had the time.
    const floorNs = floor?.atNs ?? (thread === lead ? -Infinity : firstNs);
    for (let at = byStart.left(stops, this.atNs) - 1; at >= 0; at--) {
      const stop = stops[at];
      const untilNs = Math.min(stop.endNs, this.atNs);
      if (untilNs <= floorNs) break;
      if (untilNs <= stop.startNs) continue;
      const next = yield* this.follow(thread, stop, untilNs);
      if (next !== undefined) return next;
      if (at % STEP_ROWS === 0) yield;
    }
    this.backTo(floorNs, ON_THREAD, place);
    return floor ? this.waiting.pop()!.thread : lead;
  }

  /** Goes to what a thread waited for in a stop, if that can be told. */
  private *follow(thread: Thread, stop: Stop, untilNs: number): Work<Place> {
    const { trace, gpu } = this;
    const place = this.placeOf(thread);
    switch (stop.type) {
      case 'lock':
        this.backTo(untilNs, ON_THREAD, place);
        this.backTo(stop.startNs, BLOCKED, stop.range);
        return undefined;
      case 'handoff':
      case 'helping':
        this.waiting.length = 0;
        this.backTo(stop.type === 'handoff' ? untilNs : stop.startNs, ON_THREAD, place);
        return stop.other;
      default: {
        const row = gpu.range.length > 0 ? awaitedBy(trace, gpu, stop, untilNs) : NO_ROW;
        if (row === NO_ROW)
          return stop.type === 'wait' || stop.type === 'quiet'
            ? yield* this.followToThread(thread, stop, untilNs)
            : undefined;
        this.backTo(Math.min(gpu.endNs[row], untilNs), ON_THREAD, place);
        if (isBlockingCall(trace, stop)) this.syncNs.push(this.atNs);
        return row;
      }
    }
  }

  /** A thread waited for another if that worked through most of the stop, and was done just before its end. */
  private *followToThread(thread: Thread, stop: Stop, untilNs: number): Work<Place> {
    const { job, waiting } = this;
    const span = { startNs: Math.max(stop.startNs, waiting.at(-1)?.atNs ?? -Infinity), endNs: untilNs };
    const lengthNs = untilNs - span.startNs;
    const isOutside =
      stop.range === NO_RANGE && (stop.startNs <= this.span.startNs || stop.endNs >= this.span.endNs);
    const wakeNs =
      isOutside && job.devices.length === 0
        ? Infinity
        : Math.max(Math.min(lengthNs * WAKE_SHARE, WAKE_NS), MIN_WAKE_NS);
    let best: { thread: Thread; startNs: number; endNs: number } | undefined;
    for (const other of job.threads.slice(0, MAX_WAKERS)) {
      if (other === thread || waiting.some((one) => one.thread === other)) continue;
      const { busy } = yield* this.factsOf(other);
      const run = busy.runAt(untilNs - 1);
      const endNs = Math.min(busy.endNs[run], untilNs);
      if (!(endNs > span.startNs && untilNs - endNs <= wakeNs) || endNs <= (best?.endNs ?? -Infinity))
        continue;
      if (wakeNs !== Infinity) {
        // One that goes straight on working was not what the thread waited for, unless it says that it waited.
        const after = { startNs: untilNs, endNs: untilNs + lengthNs / 4 };
        const rests = busy.busyNs(after) <= (stop.type === 'wait' ? lengthNs / 8 : MIN_WAKE_NS);
        const handsOver = stop.type === 'wait' && busy.endNs[run] <= untilNs + MIN_WAKE_NS;
        if (busy.busyNs(span) < lengthNs / 2 || !(rests || handsOver)) continue;
      }
      const first = busy.runAt(span.startNs);
      const startNs = busy.endNs[first] > span.startNs ? span.startNs : busy.startNs[first + 1];
      best = { thread: other, startNs, endNs };
    }
    if (best) {
      this.backTo(best.endNs, ON_THREAD, this.placeOf(thread));
      waiting.push({ thread, atNs: best.startNs });
      return best.thread;
    }
    // A side thread that waits for nothing known, while the lead works, is waiting for the lead.
    if (thread === job.lead || stop.type !== 'wait' || waiting.length > 0) return undefined;
    if ((yield* this.factsOf(job.lead!)).busy.busyNs(span) < lengthNs / 2) return undefined;
    this.backTo(untilNs - 1, ON_THREAD, this.placeOf(thread));
    return job.lead;
  }
}

const paths = new WeakMap<Job, CriticalPath>();

/** It covers the whole capture, so that any part of it can be asked about. */
export function* criticalPathOf(trace: Trace, { job, gpu }: Course): Work<CriticalPath> {
  if (!paths.has(job)) paths.set(job, yield* new Walk(trace, job, gpu, trace.span).run());
  return paths.get(job)!;
}
