// The options that `convert` and `share` have in common.
import { type Command, InvalidArgumentError, Option } from 'commander';

const UNIT_NS = new Map([
  ['s', 1e9],
  ['ms', 1e6],
  ['us', 1e3],
  ['µs', 1e3],
  ['ns', 1],
]);

export interface SaveFlags {
  readonly from?: number;
  readonly to?: number;
  readonly tracks?: string;
  readonly args: boolean;
  readonly keepPrivate?: boolean;
  readonly scrub?: boolean;
  readonly title?: string;
}

function timeNs(text: string): number {
  const [, amount, unit] = /^(-?\d+(?:\.\d+)?) ?(\D+)$/.exec(text) ?? [];
  if (!UNIT_NS.has(unit))
    throw new InvalidArgumentError('Give a time with its unit, such as 1.5s, 20ms, 300us or 7ns.');
  return Math.round(Number(amount) * UNIT_NS.get(unit)!);
}

export function withSaveOptions(command: Command): Command {
  return command
    .option('--from <time>', 'keep only what ends after this time on the ruler, such as 1.5s', timeNs)
    .option('--to <time>', 'keep only what starts before this time', timeNs)
    .option('--tracks <text>', 'keep only the tracks that have this in their name, and those below them')
    .option('--no-args', 'leave out arguments')
    .option(
      '--keep-private',
      'keep home folders, user and host names, environments, command lines and source',
    )
    .addOption(
      new Option('--scrub', 'leave them out, as shares and HTML files do by default').conflicts(
        'keepPrivate',
      ),
    )
    .option('--title <text>', 'what the capture is called; by default, its files');
}
