import { messageOf, Refusal } from '../../../workers/refusal.ts';
import { isAmong } from '../destination.ts';
import { say } from '../terminal.ts';
import { finish } from './finish.ts';
import { recorderLibrary } from './library.ts';
import { type Mode, newHead } from './live-capture.ts';
import { openOutput } from './output.ts';
import { exitAs, pathsIn, startProgram } from './program.ts';
import { report } from './report.ts';

export async function runRecord(command: readonly string[], name: string, paused?: Mode): Promise<void> {
  if (process.platform !== 'linux')
    throw new Refusal('Recording works only on Linux. Record there, then open the capture on any system.');
  if (isAmong(name, pathsIn(command)))
    throw new Refusal(`${name} is the program or one of its inputs. Choose another name for the output.`);
  const library = recorderLibrary();
  const otherTools = process.env.ACC_PROFLIB?.split(';').filter(Boolean) ?? [];
  const output = openOutput(name, newHead(paused));
  const { ended } = await startProgram(command, {
    RANGESCOPE_CAPTURE: output.path,
    NVTX_INJECTION64_PATH: library,
    ACC_PROFLIB: [...new Set([...otherTools, library])].join(';'),
  }).catch((error: unknown) => {
    output.undo();
    throw error;
  });
  output.keep();
  const ending = await ended;
  // Whatever became of the capture, the exit status is the program's.
  const lines = await finish(output, ending[1]).then(
    (findings) => report(name, findings),
    (error: unknown) => [`Cannot finish ${name}: ${messageOf(error)}.`],
  );
  for (const line of lines) say(line);
  exitAs(ending);
}
