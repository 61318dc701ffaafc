import type { Call, Programs } from '../call.ts';
import { baseName } from '../paths.ts';
import { fixedInput } from '../streams.ts';
import { isKnown, known, nothing, unknown, type Value } from '../value.ts';

/** Records that a script is run, and returns its code. That is known only if the command itself wrote the file. */
export function scriptCode(call: Call, [script = nothing, ...args]: readonly Value[]): Value {
  call.run(baseName(script.text), script.text, args, true);
  return call.read([script], { quiet: true });
}

/** Runs a file that the command itself wrote. Returns false if there is no such file. */
export function runFile(call: Call, name: string): boolean {
  const { files } = call.analysis;
  const paths = name.includes('/') ? [call.locate(name)[0]?.path] : [`/usr/local/bin/${name}`, `/usr/bin/${name}`];
  const code = paths.map((path) => files.get(path ?? '')).find(Boolean);
  if (!code) return false;
  const interpreter = /^#! *(?:\S*\/env +)?(\S+)/.exec(code.text)?.[1];
  if (interpreter) call.launch([known(interpreter), known(name), ...call.args]);
  else call.shell(code, 'bash', { args: [known(name), ...call.args] });
  return true;
}

export const shells: Programs = {
  'sh bash zsh dash ksh ash mksh fish csh tcsh'(call) {
    const args = call.args.map((arg) => (/^\+[a-zA-Z]+$/.test(arg.text) ? known(`-${arg.text.slice(1)}`) : arg));
    const options = call.with(args).leadingOptions('-o -O --rcfile --init-file');
    const words = options.operands[0]?.text === '-' ? options.operands.slice(1) : options.operands;
    if (options.has('-n --version --help')) return undefined;
    if (options.has('-c --command'))
      return call.shell(words[0] ?? nothing, 'bash', {
        args: words.length > 1 ? words.slice(1) : [known(call.program)],
      });
    if (words.length > 0 && !options.has('-s')) {
      const code = scriptCode(call, words);
      return call.shell(code, 'bash', { args: words });
    }
    const code = call.stdin;
    call.shell(code, 'bash', { args: [known(call.program), ...words], streams: { 0: fixedInput(unknown()) } });
    return isKnown(code.text) ? nothing : unknown([{ kind: 'shell-session' }]);
  },
};
