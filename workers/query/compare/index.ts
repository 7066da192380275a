// What changed between two runs. docs/compare.md defines each figure.
import type { RangeIndex } from '../../trace/types.ts';
import { type FrameSet, framesOf, frameSuggestions } from '../frames.ts';
import type { GroupId, ShownName } from '../names/groups.ts';
import { largest } from '../order.ts';
import type { Work } from '../pacing.ts';
import { stepNames } from '../steps.ts';
import { type Run, runOf, type Side } from './run.ts';

export interface CompareOptions {
  /** What a step is called. If absent it is guessed; `''` compares whole runs. */
  readonly step?: string;
  readonly sortedBy?: 'totalNs' | 'selfNs';
  readonly only?: 'all' | 'new' | 'gone';
  readonly most?: number;
}

/** In a mean step, if there are steps. */
export interface NameFigures {
  readonly count: number;
  readonly totalNs: number;
  readonly selfNs: number;
  readonly slowest: RangeIndex;
}

/** A name that is new has no `before`, and one that is gone has no `after`. */
export interface NameChange extends ShownName {
  readonly before?: NameFigures;
  readonly after?: NameFigures;
  readonly deltaNs: number;
  readonly selfDeltaNs: number;
}

export interface Comparison {
  /** Absent when whole runs are compared. */
  readonly step?: string;
  /** What could serve as the step. */
  readonly stepNames: readonly string[];
  readonly before: Omit<Run, 'totals'>;
  readonly after: Omit<Run, 'totals'>;
  /** Of `durNs`. */
  readonly changePercent: number;
  readonly nameCounts: { readonly all: number; readonly new: number; readonly gone: number };
  /** The largest change first, up or down. */
  readonly names: readonly NameChange[];
}

function sharedSteps(sides: readonly Side[], wanted?: string): FrameSet[] | undefined {
  const names = wanted === undefined ? stepNames(sides[0].trace, sides[0].scope) : [wanted].filter(Boolean);
  for (const name of names) {
    const steps = sides.flatMap(({ trace, scope }) => framesOf(trace, name, scope) ?? []);
    if (steps.length === sides.length) return steps;
  }
  return undefined;
}

function figureOf(
  { totals, steps }: Run,
  group: GroupId | undefined,
  figure: 'count' | 'totalNs' | 'selfNs',
): number {
  return group === undefined ? 0 : totals.figure(group, figure) / (steps.length || 1);
}

function figuresOf(run: Run, group: GroupId | undefined): NameFigures | undefined {
  const [count, totalNs, selfNs] = (['count', 'totalNs', 'selfNs'] as const).map((figure) =>
    figureOf(run, group, figure),
  );
  return group === undefined ? undefined : { count, totalNs, selfNs, slowest: run.totals.of(group).slowest };
}

/** Each name's group in each run, where the run has it. */
function pairedNames(before: Run, after: Run): [GroupId | undefined, GroupId | undefined][] {
  function twinIn({ totals }: Run, from: Run, group: GroupId): GroupId | undefined {
    const twin = totals.groups.find(from.totals.groups.names[group]);
    return twin !== undefined && totals.figure(twin, 'count') > 0 ? twin : undefined;
  }
  const added = after.totals.present().filter((group) => twinIn(before, after, group) === undefined);
  return [
    ...before.totals
      .present()
      .map((group): [GroupId, GroupId | undefined] => [group, twinIn(after, before, group)]),
    ...added.map((group): [undefined, GroupId] => [undefined, group]),
  ];
}

export function* compare(
  beforeSide: Side,
  afterSide: Side,
  { step, sortedBy = 'totalNs', only = 'all', most }: CompareOptions,
): Work<Comparison> {
  const steps = sharedSteps([beforeSide, afterSide], step);
  const before = yield* runOf(beforeSide, steps?.[0]);
  const after = yield* runOf(afterSide, steps?.[1]);
  const all = pairedNames(before, after);
  const lists = {
    all,
    new: all.filter(([was]) => was === undefined),
    gone: all.filter(([, is]) => is === undefined),
  };
  const pairs = lists[only];
  const deltaOf = ([was, is]: (typeof pairs)[number], figure: typeof sortedBy) =>
    figureOf(after, is, figure) - figureOf(before, was, figure);
  const names = largest(
    Float64Array.from(pairs, (pair) => Math.abs(deltaOf(pair, sortedBy))),
    most,
  ).map((place) => {
    const [was, is] = pairs[place];
    return {
      ...(was === undefined ? after.totals.groups.shown(is!) : before.totals.groups.shown(was)),
      before: figuresOf(before, was),
      after: figuresOf(after, is),
      deltaNs: deltaOf(pairs[place], 'totalNs'),
      selfDeltaNs: deltaOf(pairs[place], 'selfNs'),
    };
  });
  const withoutTotals = ({ totals: _, ...run }: Run) => run;
  const [repeatedBefore, repeatedAfter] = [beforeSide, afterSide].map(({ trace, scope }) =>
    frameSuggestions(trace, scope),
  );
  const likeliest = steps ?? sharedSteps([beforeSide, afterSide]);
  const repeated = repeatedBefore.filter((name) => repeatedAfter.includes(name));
  return {
    step: steps?.[0].name,
    stepNames: [...new Set([...(likeliest ? [likeliest[0].name] : []), ...repeated])],
    before: withoutTotals(before),
    after: withoutTotals(after),
    changePercent: ((after.durNs - before.durNs) / before.durNs) * 100 || 0,
    nameCounts: { all: all.length, new: lists.new.length, gone: lists.gone.length },
    names,
  };
}
