/** How any shell starts a program, once it has expanded the command's words. */
import { spend } from './analysis.ts';
import { Call, type Caller, type Program } from './call.ts';
import { isGlob } from './glob.ts';
import { baseName } from './paths.ts';
import { programNamed } from './programs/index.ts';
import { runFile } from './programs/shells.ts';
import { locate } from './streams.ts';
import { UNKNOWN, unknown, type Value } from './value.ts';

/** `/usr/bin/Git.exe` is `git`. A glob stands for the first program that it matches. */
function programOf(text: string, { process }: Caller): string {
  const name = baseName(isGlob(text) ? (locate(process, text, { keepsLink: true })[0]?.named ?? text) : text);
  return name.endsWith('.exe') || name.endsWith('.cmd') ? name.slice(0, -4).toLowerCase() : name;
}

/** Records the program's effects and passes on its output. The shell's own builtins go before other programs. */
export function launch(
  [name, ...args]: readonly Value[],
  caller: Caller,
  builtinNamed?: (name: string) => Program | undefined,
): void {
  if (!name) return;
  const { analysis } = caller.process;
  spend(analysis, 3 + (args.length >> 2));
  const program = programOf(name.text, caller);
  if (name.text[0] === UNKNOWN && !name.text.includes('/') && name.sources.length > 0)
    analysis.effects.push({ kind: 'execute', sources: name.sources });
  const call = new Call(program, args, caller);
  call.run(program, name.text, args);
  if (analysis.files.size > 0 && runFile(call, name.text)) return;
  const output = (builtinNamed?.(program) ?? programNamed(program))(call);
  caller.process.streams[1]?.write(output ?? unknown());
}
