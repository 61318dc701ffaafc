/** A Bash process as the programs that it starts see it. */
import { nested, spend } from '../../analysis.ts';
import type { Caller } from '../../call.ts';
import { startShell } from '../../inner-shell.ts';
import { launch } from '../../launch.ts';
import { sourcesOf, unknown, type Value } from '../../value.ts';
import { builtinNamed } from './builtins.ts';
import { afterTest, type BashState, fork, lookUp, unsetValue } from './state.ts';

/** Starts a builtin or a program, never a function or an alias. */
export function launchFrom(words: readonly Value[], shell: BashState): void {
  launch(words, callerOf(shell), (name) => builtinNamed(name, shell));
}

function callerOf(shell: BashState): Caller {
  const { analysis, walker } = shell;
  return {
    process: shell,
    variable: (name) => lookUp(shell, name) ?? (shell.loaded.length > 0 ? unsetValue(shell, name) : undefined),
    assigned() {
      spend(analysis, shell.variables.size >> 2);
      return Object.fromEntries([...shell.variables].map(([name, items]) => [name, items[0]?.text ?? '']));
    },
    load(sources) {
      if (sources.length > 0) shell.loaded = sourcesOf([{ sources: shell.loaded }, { sources }]);
    },
    setVariable: (name, value) => void shell.variables.set(name, [value]),
    environment: () => unknown([{ kind: 'environment' }, ...shell.loaded]),
    noteTest: () => afterTest(shell),
    fork: (streams) => callerOf(fork(shell, streams)),
    launch: (words) => nested(analysis, () => launchFrom(words, shell)),
    shell(code, dialect, args) {
      // An inner Bash keeps all variables and functions, since exports are not tracked.
      if (dialect === 'bash')
        walker.runShell({ ...shell, args, firstArgs: args }, (inner) => walker.runCode(code, inner));
      else startShell(dialect, code, shell, this.assigned(), args);
    },
  };
}
