// Finds a run's steps without being told what they are called.
import type { Trace } from '../trace/types.ts';
import { type FrameSet, framesOf, frameSuggestions } from './frames.ts';
import type { Work } from './pacing.ts';
import { type Scope, tracksIn } from './scope.ts';

const STEP_WORDS = /step|iter|frame|batch|app update/i;

/** The likeliest first. */
export function* stepNames(trace: Trace, scope: Scope): Work<string[]> {
  const marked = tracksIn(trace, scope).filter(({ role, rowCount }) => role === 'frames' && rowCount > 0);
  const repeated = (yield* frameSuggestions(trace, scope)).filter((name) => STEP_WORDS.test(name));
  return [...new Set([...marked.map(({ name }) => name), 'ProfilerStep', ...repeated])];
}

export function* stepsOf(trace: Trace, scope: Scope): Work<FrameSet | undefined> {
  for (const name of yield* stepNames(trace, scope)) {
    const steps = yield* framesOf(trace, name, scope);
    if (steps) return steps;
  }
  return undefined;
}
