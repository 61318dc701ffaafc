/**
 * A team shares one config, and Windows runs its commands in cmd. So the forms that only a POSIX shell knows are
 * rewritten: variables before a program, single quotes, `/dev/null`, a script's path, and `python3`. None of them
 * works in cmd as it is, so a line that was written for cmd keeps its meaning.
 */
import { existsSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import { type Command, forEachChild, parse, type SyntaxNode, type Word } from 'unbash';
import { pathFolders } from '../platform/environment.ts';
import { readText } from '../platform/text.ts';
import { findProgram } from './find-program.ts';

interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** To these, a single quote is text or their own syntax. */
const keepsQuotes = /^(?:echo|for|if|set|cmd|powershell|pwsh|wsl)(?:\.exe)?$/i;

const quoted = (text: string): string => (/^[\w.:\\/-]+$/.test(text) ? text : `"${text}"`);

function cmdWord({ text, value }: Word): string {
  if (/^(?:-[\w-]+=)?\/dev\/null$/.test(text)) return text.replace('/dev/null', 'NUL');
  const [, option = '', inner] = /^(-[\w-]+=)?'([^'"]*)'$/.exec(text) ?? [];
  return inner === undefined || value.endsWith('\\') ? text : `${option}"${inner}"`;
}

/** Scripts such as `gradlew` come with a batch file of the same name. */
const hasWindowsForm = (file: string): boolean => ['.bat', '.cmd', '.exe'].some((ending) => existsSync(file + ending));

function interpreterOf(script: string): string | undefined {
  try {
    return /^#! *\S*\/(?:env +(?:-S +)?)?([\w.]+)/.exec(readText(script))?.[1];
  } catch {
    return undefined;
  }
}

function programName(name: string, env: NodeJS.ProcessEnv): string {
  const path = pathFolders(env);
  // The `python3` of Windows itself only opens the Store, and a virtual environment has none.
  if (name === 'python3') return ['python', 'py'].find((each) => findProgram(each, path)) ?? name;
  if (!/^(?:ba)?sh$/.test(name) || findProgram(name, path)) return name;
  // Git for Windows brings both shells, and keeps them off PATH.
  const git = findProgram('git', path);
  const shell = git && findProgram(name, [resolve(git, '../../bin')]);
  return shell ? quoted(shell) : name;
}

/** The program and its arguments, as cmd must be given them. */
function cmdWords([program, ...args]: Word[], place: Place): string[] {
  if (!program) return [];
  if (keepsQuotes.test(program.value)) return [program, ...args].map(({ text }) => text);
  const [first, ...rest] = args;
  if (/^(?:ba)?sh$/.test(program.value) && first && hasWindowsForm(resolve(place.cwd, first.value)))
    return [quoted(`./${posix.normalize(first.value)}`.replaceAll('/', '\\')), ...rest.map(cmdWord)];
  if (!/^[\w.][\w.@-]*\/[^\\%]+$/.test(program.value) || program.text.includes('\\'))
    return [programName(cmdWord(program), place.env), ...args.map(cmdWord)];
  // A virtual environment of Python has another layout here.
  const inScripts = program.value.replace(/\bbin\/(?=[^/]+$)/, 'Scripts/').replace(/python3$/, 'python');
  const path = hasWindowsForm(resolve(place.cwd, inScripts)) ? inScripts : program.value;
  const file = resolve(place.cwd, path);
  // In `dir/b`, the slash starts an option.
  if (!path.startsWith('.') && !existsSync(dirname(file))) return [program.text, ...args.map(cmdWord)];
  const interpreter = hasWindowsForm(file) ? undefined : interpreterOf(file);
  const start = interpreter
    ? [programName(interpreter, place.env), quoted(path)]
    : [quoted(path.replaceAll('/', '\\'))];
  return [...start, ...args.map(cmdWord)];
}

/** Takes `A=1` and `env -u A B=1` off a command. An empty value unsets a variable, since Windows has no empty ones. */
function splitVariables({ prefix, name, args }: Command): { variables: [string, string][]; words: Word[] } {
  const variables = prefix.flatMap((item): [string, string][] =>
    item.type === 'Assignment' && item.value.type === 'Word' ? [[item.name, item.value.value]] : [],
  );
  const words = [name, ...args].filter((word) => word?.type === 'Word');
  if (words[0]?.text !== 'env') return { variables, words };
  const given: [string, string][] = [];
  let at = 1;
  for (let word = words[at]?.value; word; word = words[++at]?.value) {
    const [, variable, value = ''] = /^(\w+)=(.*)/s.exec(word) ?? [];
    if (word === '-u') given.push([words[++at]?.value ?? '', '']);
    else if (variable) given.push([variable, value]);
    else if (word.startsWith('-')) break;
    else if (word !== 'env') return { variables: [...variables, ...given], words: words.slice(at) };
  }
  return { variables, words };
}

function cmdCommand(node: Command, text: string, place: Place): string {
  const { variables, words } = splitVariables(node);
  const original = text.slice(node.pos, node.end);
  const spelled = cmdWords(words, place);
  const redirects = node.redirects.map(({ pos, end }) => text.slice(pos, end).replace(/\/dev\/null$/, 'NUL'));
  const isSame = spelled.join() === words.map((word) => word.text).join() && !original.includes('/dev/null');
  if (words.length === 0 || (isSame && variables.length === 0)) return original;
  const before = (name: string): string =>
    Object.entries(place.env).find(([key]) => key.toUpperCase() === name.toUpperCase())?.[1] ?? '';
  const changed = variables.filter(([name, value]) => value !== before(name));
  // The steps that follow must not inherit them.
  const restored = /^\s*&&/.test(text.slice(node.end)) ? changed : [];
  return [
    ...changed.map(([name, value]) => `set "${name}=${value}"`),
    [...spelled, ...redirects].join(' '),
    ...restored.map(([name]) => `set "${name}=${before(name)}"`),
  ].join(' && ');
}

export function cmdLine(text: string, { cwd, env }: Place): string {
  // The usual way to fail a check on any output. In its second form, a failure of the tool counts as output.
  const [, silent, guarded] = /^! (?:([^|&;]+)|\(([^|&;]+) \|\| echo failed\)) \| grep \.$/.exec(text) ?? [];
  const tool = guarded ? `(${cmdLine(guarded, { cwd, env })} || echo failed)` : silent && cmdLine(silent, { cwd, env });
  if (tool) return `${tool} | findstr . && exit 1 || exit 0`;
  const script = parse(text);
  // A caret is cmd's escape, which this parser would misread.
  if (script.errors?.length || /\^[&|<>]/.test(text)) return text;
  const place = { cwd, env };
  let [rewritten, copied] = ['', 0];
  const visit = (node: SyntaxNode): void => {
    if (node.type !== 'Command') return void forEachChild(node, (child) => void visit(child));
    rewritten += text.slice(copied, node.pos) + cmdCommand(node, text, place);
    copied = node.end;
    const [folder] = node.args;
    if (node.name?.value === 'cd' && folder?.type === 'Word') place.cwd = resolve(place.cwd, folder.value);
  };
  visit(script);
  return rewritten + text.slice(copied);
}
