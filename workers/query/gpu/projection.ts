// An annotation's projection runs from the start of the first operation that it owns to the end of the last.
import { cached } from '../../cached.ts';
import type { RangeIndex, TimeSpan, Trace, TrackId } from '../../trace/types.ts';
import { isAnnotation } from '../kinds.ts';
import { type GroupId, nameGroupsOf, type ShownName } from '../names/groups.ts';
import { perTrace } from '../remembered.ts';
import { ALL_TIME, clippedNs, type Scope, trackMask } from '../scope.ts';
import { type Launches, ownershipOf } from './ownership.ts';
import type { Ops } from './work.ts';

/** An annotation's projection onto one device. */
export interface Piece extends TimeSpan {
  readonly annotation: RangeIndex;
  readonly track: TrackId;
  readonly device: TrackId;
}

export interface Projection {
  /** In order of annotation. */
  readonly pieces: readonly Piece[];
  /** By range: 1 for an operation that some annotation owns. */
  readonly isOwned: Uint8Array;
}

export interface ProjectedTotals extends ShownName {
  count: number;
  totalNs: number;
  /** The annotation with the longest projection. */
  slowest: RangeIndex;
}

function project(trace: Trace, countsOtherThreads: boolean): Projection {
  const {
    ranges: { label },
    labels: { styles, styleIds },
  } = trace;
  const ownership = ownershipOf(trace, countsOtherThreads);
  const annotates = Uint8Array.from(styles, (style) => Number(isAnnotation(style)));
  const pieces: Piece[] = [];
  // How many more annotations own each launch than own the one before.
  const changes = new Map<Launches, Int32Array>();

  function addPiece(annotation: RangeIndex, track: TrackId, launches: Launches): void {
    const change = cached(changes, launches, () => new Int32Array(launches.op.length + 1));
    let [startNs, endNs] = [Infinity, -Infinity];
    launches.forEachRunInside(annotation, (first, end) => {
      startNs = Math.min(startNs, launches.opStarts.summarize(first, end).min);
      endNs = Math.max(endNs, launches.opEnds.summarize(first, end).max);
      change[first]++;
      change[end]--;
    });
    if (startNs <= endNs) pieces.push({ annotation, track, device: launches.device, startNs, endNs });
  }

  for (const { id, content, firstRow, rowCount } of trace.tracks) {
    const candidates = ownership.launchesFor(id);
    if (content !== 'ranges' || candidates.length === 0) continue;
    for (let range = firstRow; range < firstRow + rowCount; range++) {
      if (annotates[styleIds[label[range]]] === 1)
        for (const launches of candidates) addPiece(range, id, launches);
    }
  }
  const isOwned = new Uint8Array(label.length);
  for (const [{ op }, change] of changes) {
    for (let row = 0, owners = 0; row < op.length; row++)
      if ((owners += change[row]) > 0) isOwned[op[row]] = 1;
  }
  return { pieces, isOwned };
}

const projections = perTrace(() => new Map<boolean, Projection>());

export function projectionOf(trace: Trace, countsOtherThreads = false): Projection {
  return cached(projections(trace), countsOtherThreads, () => project(trace, countsOtherThreads));
}

/** Largest total first. An annotation's pieces on several devices count as one. */
export function projectedByName(
  trace: Trace,
  pieces: readonly Piece[],
  scope: Scope,
  groupsCounters?: boolean,
): ProjectedTotals[] {
  const { within = ALL_TIME } = scope;
  const isWanted = trackMask(trace, scope);
  const groups = nameGroupsOf(trace, groupsCounters);
  const byGroup = new Map<GroupId, ProjectedTotals>();
  const longestNs = new Map<GroupId, number>();
  for (let at = 0; at < pieces.length;) {
    const { annotation, track } = pieces[at];
    let { startNs, endNs } = pieces[at];
    for (at++; pieces[at]?.annotation === annotation; at++) {
      startNs = Math.min(startNs, pieces[at].startNs);
      endNs = Math.max(endNs, pieces[at].endNs);
    }
    if (!isWanted[track] || startNs >= within.endNs || endNs <= within.startNs) continue;
    const group = groups.ofLabel(trace.ranges.label[annotation], trace.tracks[track].domain);
    const totals = cached(byGroup, group, () => ({
      ...groups.shown(group),
      count: 0,
      totalNs: 0,
      slowest: annotation,
    }));
    totals.count++;
    totals.totalNs += clippedNs(startNs, endNs - startNs, within);
    if (endNs - startNs <= (longestNs.get(group) ?? 0)) continue;
    longestNs.set(group, endNs - startNs);
    totals.slowest = annotation;
  }
  return [...byGroup.values()].toSorted((a, b) => b.totalNs - a.totalNs);
}

/** The operations that no annotation owns, and the sum of their times. */
export function unownedIn({ ranges }: Trace, ops: Ops, { isOwned }: Projection, within = ALL_TIME) {
  let [count, totalNs] = [0, 0];
  for (const op of ops.range) {
    if (isOwned[op]) continue;
    count++;
    totalNs += clippedNs(ranges.startNs[op], ranges.durNs[op], within);
  }
  return { count, totalNs };
}
