// The options that `convert` and `share` have in common.
import { type Command, Option } from 'commander';
import { type AlignFlags, type ScopeFlags, withAlignOptions, withScopeOptions } from './scope-options.ts';

export interface SaveFlags extends ScopeFlags, AlignFlags {
  readonly args: boolean;
  readonly keepPrivate?: boolean;
  readonly scrub?: boolean;
  readonly remove?: readonly string[];
  readonly title?: string;
}

export function withSaveOptions(command: Command): Command {
  return withAlignOptions(withScopeOptions(command))
    .option('--no-args', 'leave out arguments')
    .option(
      '--keep-private',
      'keep folders, user and host names, addresses, secrets, command lines and source',
    )
    .addOption(
      new Option('--scrub', 'leave them out; without it, only shares and HTML files do').conflicts(
        'keepPrivate',
      ),
    )
    .addOption(
      new Option('--remove <text>', 'scrub, and replace this text too, in any case; may be repeated')
        .argParser((text, earlier?: string[]) => [...(earlier ?? []), text])
        .conflicts('keepPrivate'),
    )
    .option('--title <text>', 'what the capture is called; by default, its files');
}
