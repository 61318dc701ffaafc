import type { Shell } from '../../inner-shell.ts';
import { nothing, unknown } from '../../value.ts';
import { newProcess } from '../cmd/process.ts';
import { asText, type PowerShellState } from './state.ts';
import { walker } from './walk.ts';

export const runPowerShell: Shell = (code, started, variables, args) => {
  const shell: PowerShellState = {
    ...newProcess(started, variables),
    walker,
    variables: new Map([['input', [started.streams[0]?.read() ?? unknown()]]]),
    functions: new Map(),
    aliases: new Map(),
    globals: new Set(),
    folderStack: [],
    running: new Set(),
    codeSources: [],
  };
  const given = args?.slice(1).map((arg) => (/^-\w+$/.test(arg.text) ? { name: arg.text.slice(1) } : { items: [arg] }));
  const output = walker.invoke({ ...code, code: 'text' }, shell, { args: given, dotted: true });
  started.streams[1]?.write(asText([...output, nothing], shell, '\n'));
};
