import { tooMuchWork } from '../../analysis.ts';
import type { Shell } from '../../inner-shell.ts';
import { limits, startOf } from '../../limits.ts';
import { known, withText } from '../../value.ts';
import { rescannedCharacters } from './parse-cost.ts';
import { newShell } from './state.ts';
import { runCode, runNode, runScript, runShell } from './walk.ts';

/** Records the effects of a command line that a new Bash process would run. */
export const runBash: Shell = (code, started, variables, args) => {
  const tooDeep = code.text.length > 1000 && rescannedCharacters(code.text) >> 2 > limits.work;
  if (tooDeep) started.analysis.limit ??= tooMuchWork;
  const shell = { ...newShell(started, { runCode, runNode, runScript, runShell }), args };
  for (const [name, text] of Object.entries(variables)) shell.variables.set(name, [known(text)]);
  runShell(shell, () => runCode(tooDeep ? withText(code, startOf(code.text, 1000)) : code, shell));
};
