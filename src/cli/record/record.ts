import { messageOf, Refusal } from '../../../workers/refusal.ts';
import { harmless } from '../../reports/text-table.ts';
import { finish } from './finish.ts';
import { recorderLibrary } from './library.ts';
import { type Mode, newHead } from './live-capture.ts';
import { openOutput } from './output.ts';
import { exitAs, startProgram } from './program.ts';
import { report } from './report.ts';

export async function runRecord(command: readonly string[], name: string, paused?: Mode): Promise<void> {
  if (process.platform !== 'linux')
    throw new Refusal('Recording works only on Linux. Record there, then open the capture on any system.');
  const library = recorderLibrary();
  const output = openOutput(name, newHead(paused));
  const { ended } = await startProgram(command, {
    RANGESCOPE_CAPTURE: output.path,
    NVTX_INJECTION64_PATH: library,
    ACC_PROFLIB: [...new Set([...(process.env.ACC_PROFLIB?.split(';') ?? []), library])].join(';'),
  }).catch((error: unknown) => {
    output.undo();
    throw error;
  });
  output.keep();
  const ending = await ended;
  // Whatever became of the capture, the exit status is the program's.
  const lines = await finish(output).then(
    (findings) => report(name, findings),
    (error: unknown) => [`Cannot finish ${name}: ${messageOf(error)}.`],
  );
  for (const line of lines) console.error(harmless(line));
  exitAs(ending);
}
