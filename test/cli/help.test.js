import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../support/cli.js';

const optionsIn = (text) => new Set(text.match(/--[a-z][a-z-]+/g));

test('the manual has every command and option, and no others', async () => {
  const manual = ['command-line', 'hosting', 'recorder']
    .map((page) => readFileSync(`docs/${page}.md`, 'utf8'))
    .join('');
  const { stdout: overview } = await run(['--help']);
  const commands = overview.split('Commands:')[1].match(/(?<=^ {2})(?!help)[a-z]+/gm);
  expect(commands.filter((command) => !new RegExp(`\`(rangescope )?${command}\\b`).test(manual))).toEqual([]);
  const helps = await Promise.all(commands.map(async (command) => (await run(['help', command])).stdout));
  expect(optionsIn(manual.replaceAll(/`npm .*?`|^npm .*/gm, ''))).toEqual(
    optionsIn(overview + helps.join('')),
  );
});
