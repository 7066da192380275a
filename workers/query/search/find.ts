import { withRoom } from '../../bytes/arrays.ts';
import { namesPassing } from '../../scan/names-passing.ts';
import { inSteps, type Work } from '../../scan/pacing.ts';
import { type Stretch, stretchesOf } from '../../scan/scope.ts';
import type { RangeIndex, Trace } from '../../trace/types.ts';
import { argumentsTest } from './arguments.ts';
import { type Matcher, regexMatcher, textMatcher } from './matcher.ts';

/** What is to stand out. An event must pass every part that is given. */
export interface Search {
  /** Looked for, in any case, in names and domains. */
  readonly text: string;
  readonly isRegex?: boolean;
  readonly includesArguments?: boolean;
  readonly minNs?: number;
  readonly maxNs?: number;
  /** An event with a mask passes if it has some other bit. */
  readonly leftOutMaskBits?: bigint;
  /** Only the GPU operations that this call or annotation launched. */
  readonly launchedBy?: RangeIndex;
}

/** What a search makes of a label before it looks at any range. */
const [UNDECIDED, NAMED, EXCLUDED] = [0, 1, 2];

/** It rejects if the text is not a valid regular expression. */
export async function matcherFor({ text, isRegex }: Search): Promise<Matcher> {
  return isRegex && text !== '' ? regexMatcher(text) : textMatcher(text);
}

function* verdictsOnLabels(
  { labels }: Trace,
  { leftOutMaskBits = 0n }: Search,
  matcher: Matcher,
): Work<Uint8Array> {
  const { nameIds, styleIds } = labels;
  const names = yield* namesPassing(labels, (name) => matcher.test(name));
  const isExcluded = labels.styles.map(
    ({ mask }) => leftOutMaskBits !== 0n && mask !== undefined && (BigInt(mask) & ~leftOutMaskBits) === 0n,
  );
  const verdicts = new Uint8Array(labels.size);
  yield* inSteps(verdicts.length, (first, end) => {
    for (let label = first; label < end; label++)
      verdicts[label] = isExcluded[styleIds[label]] ? EXCLUDED : names[nameIds[label]] ? NAMED : UNDECIDED;
  });
  return verdicts;
}

/** The ranges and instants that match, in order of index. It does not look at `launchedBy`. */
export function* findMatches(trace: Trace, search: Search, matcher: Matcher): Work<Uint32Array> {
  const { label, durNs, args } = trace.ranges;
  const { minNs = -Infinity, maxNs = Infinity } = search;
  const verdicts = yield* verdictsOnLabels(trace, search, matcher);
  const hasArgument = search.includesArguments ? argumentsTest(trace.args, matcher) : undefined;

  function collect({ first, end }: Stretch, isInDomain: boolean, into: Uint32Array, count: number): number {
    for (let range = first; range < end; range++) {
      const verdict = verdicts[label[range]];
      const needsArgument = verdict === UNDECIDED && !isInDomain;
      if (verdict === EXCLUDED || (needsArgument && !hasArgument)) continue;
      if (durNs[range] < minNs || durNs[range] > maxNs) continue;
      if (!needsArgument || hasArgument!(args[range])) into[count++] = range;
    }
    return count;
  }

  let [matches, count] = [new Uint32Array(), 0];
  for (const track of trace.tracks) {
    const isInDomain = Boolean(track.domain) && matcher.test(track.domain!);
    for (const stretch of stretchesOf(trace, track)) {
      matches = withRoom(matches, count + stretch.end - stretch.first);
      count = collect(stretch, isInDomain, matches, count);
      yield;
    }
  }
  return matches.subarray(0, count);
}
