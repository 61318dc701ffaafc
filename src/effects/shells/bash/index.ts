import { type Process, tooMuchWork } from '../../analysis.ts';
import { limits } from '../../limits.ts';
import { known } from '../../value.ts';
import { rescannedCharacters } from './parse-cost.ts';
import { newShell } from './state.ts';
import { runCode, runNode, runScript, runShell } from './walk.ts';

/** The start of an overlong command. It is cut between words, because half a path would name a different file. */
function startOf(command: string, length: number): string {
  const start = command.slice(0, length);
  return start.slice(0, Math.max(start.lastIndexOf(' '), start.lastIndexOf('\n'), 0));
}

/** Records the effects of a command line that a new Bash process would run. */
export function runBash(command: string, started: Process, variables: Record<string, string> = {}): void {
  const tooLong = command.length > limits.length;
  const tooDeep = command.length > 1000 && rescannedCharacters(command) >> 2 > limits.work;
  if (tooLong) started.analysis.limit ??= `the command is longer than ${limits.length} characters`;
  if (tooDeep) started.analysis.limit ??= tooMuchWork;
  const analysed = tooLong || tooDeep ? startOf(command, tooDeep ? 1000 : limits.length >> 4) : command;
  // These control characters have a meaning inside the analysis (see value.ts), so the input must not contain them.
  const code = known(analysed.replace(/[\0-\x04\x0e-\x13]/g, '\ufffd'));
  const shell = newShell(started, { runCode, runNode, runScript, runShell });
  for (const [name, text] of Object.entries(variables)) shell.variables.set(name, [known(text)]);
  runShell(shell, () => runCode(code, shell));
}
