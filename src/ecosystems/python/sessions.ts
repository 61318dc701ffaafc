/** The commands of tox and nox, which are no checks themselves because they install first. */
import { tokenize } from '../../effects/inline/tokens.ts';
import { commandLinesIn } from '../harm.ts';
import type { ProjectFiles } from '../project-files.ts';
import { tableAt, textsIn, tomlTable } from '../tables.ts';
import { withDefaults } from './tasks.ts';

const sideSession = /doc|release|publish|build|package|bench|fuzz|integ|e2e|update|fix|dev/;

/** Fills in the interpreter, the root and the values of other sections. */
const filledIn = (commands: string, ini: string): string =>
  commands
    .replace(/^\s*#.*\n/gm, '')
    .replace(/\{\[([\w:-]+)\](\w+)\}/g, (whole, section, key) => {
      const body = ini.split(/^(?=\[)/m).find((part) => part.startsWith(`[${section}]`)) ?? '';
      return new RegExp(`^${key} *= *(\\S.*)`, 'm').exec(body)?.[1] ?? whole;
    })
    .replace(/\{env_?python\}/g, 'python')
    .replace(/\bpython -m (?!unittest)/g, '')
    .replace(/\{tox_?(?:inidir|root)\}/g, '.')
    .replace(/[ \t]*\\\n[ \t]*|[ \t]+/g, ' ');

/** In TOML, a table stands for the caller's arguments. */
const wordsOf = (word: unknown): string[] => textsIn(typeof word === 'string' ? word : tableAt(word).default);

export function sessionCommands(files: ProjectFiles): string[] {
  const ini = [...files.read('tox.ini').matchAll(/^\[testenv(.*)\]((?:\n(?!\[).*)*)/gm)].flatMap(
    ([, name = '', body = '']) => {
      const commands = /^commands *=(.*(?:\n[ \t]+.*)*)/m.exec(body)?.[1] ?? '';
      return sideSession.test(name) || /^change_?dir/m.test(body)
        ? []
        : filledIn(commands, files.read('tox.ini')).split('\n');
    },
  );
  const tables = [
    tableAt(tomlTable(files.read('pyproject.toml')), 'tool', 'tox', 'env'),
    tableAt(tomlTable(files.read('tox.toml')), 'env'),
  ];
  const lists = tables
    .flatMap(Object.entries)
    .flatMap(([name, session]) => (sideSession.test(name) ? [] : [tableAt(session).commands].flat()));
  const words = lists.filter(Array.isArray).map((list) => list.flatMap(wordsOf).join(' '));
  const nox = files
    .read('noxfile.py')
    .split(/^def /m)
    .flatMap((body) =>
      sideSession.test(/^\w*/.exec(body)?.[0] ?? '') ? [] : commandLinesIn(tokenize(body, 'python')),
    );
  return [...ini, ...words, ...nox]
    .map((line) => withDefaults(line).replace(/ --\w+[= ]\{env\w*dir\}/g, ''))
    .filter((line) => line && !line.includes('{'));
}
