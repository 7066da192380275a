import type { Style } from '../../trace/types.ts';
import { CATEGORIES, type Side } from './producers.ts';

const MEANING_OF_CATEGORY = new Map(
  CATEGORIES.flatMap(([names, kind, side]) =>
    names.split(' ').map((name) => [name, { kind, side }] as const),
  ),
);

/** `cname` picks from a fixed list of names. Each gets a colour of the hue that it has in Chrome's viewer. */
const NAMES_BY_COLOUR: readonly (readonly [number, string])[] = [
  [0x3f9d5a, 'good thread_state_running rail_load cq_build_passed cq_build_attempt_passed'],
  [0xc28a2c, 'bad startup olive'],
  [0xc73e3a, 'terrible rail_animation cq_build_failed cq_build_attempt_failed'],
  [0xe8d44d, 'yellow cq_build_running cq_build_attempt_runnig'],
  [0xef8f33, 'thread_state_iowait rail_idle'],
  [
    0x5b8def,
    'thread_state_runnable rail_response vsync_highlight_color background_memory_dump light_memory_dump',
  ],
  [0xb07a93, 'thread_state_uninterruptible detailed_memory_dump'],
  [0xb4b8bf, 'grey generic_work thread_state_unknown thread_state_sleeping cq_build_abandoned'],
  [0xffffff, 'white'],
  [0x000000, 'black'],
];
const COLOUR_OF_NAME = new Map(
  NAMES_BY_COLOUR.flatMap(([colour, names]) => names.split(' ').map((name) => [name, colour] as const)),
);

export function styleOf(category: string, colourName: string): Style {
  return {
    kind: MEANING_OF_CATEGORY.get(category)?.kind ?? 'cpu',
    category: category || undefined,
    colour: COLOUR_OF_NAME.get(colourName),
  };
}

/** Undefined for a category that no known profiler writes. */
export function sideOf(category = ''): Side | undefined {
  return MEANING_OF_CATEGORY.get(category)?.side;
}
