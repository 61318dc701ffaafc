/** Programs whose output follows from their arguments, so that it can be followed into the next command. */

import { spend } from '../analysis.ts';
import type { Call, Programs } from '../call.ts';
import { isGlob } from '../glob.ts';
import { limits } from '../limits.ts';
import { baseName, parentOf } from '../paths.ts';
import { isKnown, joined, known, nothing, STAR, sourcesOf, UNKNOWN, unknown, type Value, withText } from '../value.ts';

const lines = (values: readonly Value[]): Value => joined([...values, nothing], '\n');

/** Resolves backslash escapes. Letters written as character codes count as obfuscation. A NUL becomes a line break. */
function unescaped(value: Value): Value {
  if (!value.text.includes('\\')) return value;
  let hidden = 0;
  const text = value.text.replace(
    /\\(?:x([\da-f]{1,2})|u([\da-f]{4})|(0?[0-7]{1,3})|([nt\\]))/gi,
    (_, hex, wide, octal, letter) => {
      if (letter) return letter === 'n' ? '\n' : letter === 't' ? '\t' : letter;
      const char = String.fromCharCode(Number.parseInt(hex ?? wide ?? octal, octal ? 8 : 16));
      if (/[a-z]/i.test(char)) hidden++;
      return char === '\0' || char === '\n' ? '\n' : char < ' ' ? '\ufffd' : char;
    },
  );
  return { text, sources: hidden > 1 ? [...value.sources, { kind: 'decoded' }] : value.sources };
}

function format(call: Call, template: Value, args: readonly Value[]): Value {
  const pattern = unescaped(template);
  const pieces: Value[] = [];
  let next = 0;
  for (let before = -1; next > before && (before < 0 || next < args.length); ) {
    before = next;
    spend(call.analysis, 1 + (pattern.text.length >> 4));
    const used = [pattern];
    const text = pattern.text.replace(/%[-+ #\d.]{0,12}([a-zA-Z%])/g, (_, kind: string) => {
      if (kind === '%') return kind;
      const arg = args[next++] ?? nothing;
      used.push(kind === 'b' ? unescaped(arg) : arg);
      return used.at(-1)?.text ?? '';
    });
    pieces.push({ text, sources: sourcesOf(used) });
  }
  return joined(pieces);
}

const eachPath = (call: Call, change: (path: string) => string): Value =>
  lines(call.options().operands.map((path) => withText(path, change(path.text))));

const trimmed = (path: string): string => (path.length > 1 && path.endsWith('/') ? path.slice(0, -1) : path);

export const printers: Programs = {
  echo({ args }) {
    const start = args.findIndex(({ text }) => text[0] !== '-' || !/^-[neE]+$/.test(text));
    const flags = joined(start < 0 ? args : args.slice(0, start)).text;
    const line = joined(start < 0 ? [] : args.slice(start), ' ');
    return joined([flags.includes('e') ? unescaped(line) : line, known(flags.includes('n') ? '' : '\n')]);
  },
  printf(call) {
    const options = call.leadingOptions('-v');
    const [template = nothing, ...args] = options.operands;
    const result = format(call, template, args);
    const variable = options.value('-v');
    if (variable) call.caller.setVariable(variable.text, result);
    return variable ? nothing : result;
  },
  'true false sleep': () => nothing,
  pwd: ({ cwd }) => known(`${cwd}\n`),
  ls(call) {
    const options = call.options('-I --ignore');
    const paths = options.operands;
    for (const path of paths) call.add({ kind: 'list', path: call.resolve(path) });
    if (options.has('-l -o -g -I --ignore')) return undefined;
    if (options.has('-d --directory') || paths.some(({ text }) => isGlob(text))) return lines(paths);
    const folders = paths.map((path) => call.resolve(path));
    if (folders.every((folder) => folder === call.cwd)) return known(`${STAR}\n`);
    const shown = (name: string): boolean => name[0] !== '.' || options.has('-a -A');
    return {
      // A getter, so that the folder is read only if another command uses the names.
      get text() {
        const names = folders.flatMap((folder) => call.analysis.system.entries(folder).filter(shown));
        return `${names.slice(0, limits.globMatches).join('\n') || UNKNOWN}\n`;
      },
      sources: [],
    };
  },
  printenv(call) {
    const [name] = call.options().operands;
    return name ? lines(call.caller.variable(name.text) ?? [unknown()]) : call.caller.environment();
  },
  'whoami logname': ({ caller }) => lines(caller.variable('USER') ?? [unknown()]),
  getent(call) {
    const { args } = call;
    const own = args[0]?.text === 'passwd' && args[1] !== undefined && args[1].text === call.variable('USER')?.text;
    return own ? known(`${`${UNKNOWN}:`.repeat(5)}${call.analysis.system.home}:${UNKNOWN}\n`) : undefined;
  },
  which: (call) => eachPath(call, (name) => `${UNKNOWN}/${name}`),
  // The name is made up, so that what is written there can be followed.
  mktemp: ({ analysis }) => known(`${UNKNOWN}/tmp.${analysis.effects.length}\n`),
  dirname: (call) =>
    eachPath(call, (path) =>
      !isKnown(baseName(path)) ? UNKNOWN : trimmed(path).includes('/') ? parentOf(trimmed(path)) : '.',
    ),
  basename: (call) => (call.args.length === 1 ? eachPath(call, (path) => baseName(trimmed(path))) : undefined),
  'realpath readlink'(call) {
    const options = call.options();
    if (options.has('--relative-to --relative-base') || (call.program === 'readlink' && !options.has('-f -e -m')))
      return undefined;
    return eachPath(call, (path) =>
      isGlob(path) ? call.resolve(known(path)) : (call.locate(path)[0]?.path ?? UNKNOWN),
    );
  },
};
