// Command lines. What follows the program may be anything, so all of it goes.
import { type Finding, textAt } from './finding.ts';
import { anyOf } from './vocabulary.ts';

const LAUNCHERS =
  anyOf(String.raw`i?python[\d.]* pypy\d* node java ruby perl julia (?:ba|z)?sh env uv torchrun deepspeed
  accelerate vllm sglang ollama mpirun mpiexec srun docker ssh curl`);
/** A launcher, a script or a path, but not a device such as `/gpu:0`. */
const SURE_PROGRAM = new RegExp(
  String.raw`^(?:(?:${LAUNCHERS}|[\w.-]+\.(?:exe|py|sh|out)|[~.]{0,2}/[^\s:]+|[A-Za-z]:[\\/]\S+)|"[^"]+")(?= )`,
);
const FLAG = /[\s"']--?[a-z]/i;
/** A script, a module or a subcommand says which program it is. */
const WHICH_PROGRAM = / (?:-[uOB] )?(?:-m [\w.]+|\S+\.(?:py|sh|js|jar)|serve|run|launch)(?= |$)/y;
/** Profilers put this after a program's name themselves. */
const DESCRIPTION = / (?:[([](?:pid|rank)? ?\d+[)\]]|(?:rank|worker|pid)? ?\d+)$/iy;

export function isCommandLine(text: string): boolean {
  return FLAG.test(text) || SURE_PROGRAM.test(text);
}

/** The arguments in the name of a process or thread, if that is a command line. */
export function findArguments(name: string): Finding[] {
  if (!isCommandLine(name)) return [];
  const flagAt = name.search(FLAG);
  let at =
    SURE_PROGRAM.exec(name)?.[0].length ??
    (/^[a-z][\w.-]* /.test(name) && !name.startsWith('thread ') ? name.indexOf(' ') : flagAt);
  at += textAt(name, at, WHICH_PROGRAM).length;
  if (at + 1 >= name.length || textAt(name, at, DESCRIPTION)) return [];
  return [{ kind: 'arguments', start: at + 1, end: name.length }];
}
