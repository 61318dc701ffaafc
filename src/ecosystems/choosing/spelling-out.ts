/** The lines behind a call of a script, a target, a shell file or a workspace's runner. */
import { posix } from 'node:path';
import { type Command, isHelper, type Script, type ScriptReader } from '../scripts.ts';
import { roleNamed } from './roles.ts';
import { decisiveLines, type Line, linesOf, standsAlone } from './shell-lines.ts';

const maxPackages = 8;

/** A line, or a script that stays in one piece. */
export type Piece = Line & Pick<Script, 'name'>;

/** The sources of end-to-end tests may be linted and built, but such tests never run. */
export const isEndToEnd = ({ name = '' }: Piece): boolean =>
  /(?:^|[:_-])e2e(?:[:_-]|$)/.test(name) &&
  !/(?:no|not|skip)[:_-]e2e/.test(name) &&
  (roleNamed(name) ?? 'test') === 'test';

/** `a & b & wait` as `a; b`. */
const inForeground = (text: string): string =>
  text.includes('\n') ? text : text.replace(/ & wait$/, '').replace(/ & (?=(?:[^"']|"[^"]*"|'[^']*')*$)/g, '; ');

/** `cross-env-shell A=1 "a; b"` as `export A=1; a; b`. */
const unwrapped = (text: string): string =>
  text.replace(/^cross-env-shell((?: \w+=\S+)*) "([^"]*)"$/, (_, set, code) => (set ? `export${set}; ${code}` : code));

/** This formatter fails on a difference by itself, so a test of its output adds nothing. */
const testOfDiff =
  /^(?:test|\[) -z "\$\((?:(?:\.\/)?bin\/)?(golangci-lint fmt (?:--diff|-d))(?: 2>[^)]*| \|[^)]*)?\)"(?: \])?$/gm;

/** Hands the plain variables that a script exports to each simple command after them. */
function withExports(lines: Line[]): Line[] {
  let exported = '';
  return lines.flatMap((line) => {
    const [, assignments] = /^export((?: \w+=(?:[\w./:,=+-]*|"[^"$`]*"|'[^']*'))+)$/.exec(line.text) ?? [];
    if (assignments) exported += `${assignments.trim()} `;
    return assignments ? [] : { ...line, text: /^(?:[({]|echo )/.test(line.text) ? line.text : exported + line.text };
  });
}

/** The lines of a script as they would run one by one, with its loops over plain words unrolled. */
const stepsOf = (script: Script): Line[] =>
  withExports(
    linesOf({ ...script, text: inForeground(unwrapped(script.text)).replace(testOfDiff, '$1') }).flatMap((line) => {
      if (/^for \w+ in [\w ./-]+[;\n]/.test(line.text)) return decisiveLines(line);
      // Without that setting, only the last command of a block would count.
      const needsStop = /^(?:for|while|if) /.test(line.text) && /\bset +-[a-z]*e/.test(script.text);
      return needsStop ? { ...line, text: `set -e; ${line.text}` } : line;
    }),
  );

/** `npm init` leaves it in every package, and it fails a run across the workspace. */
export const isPlaceholder = ({ text }: Line): boolean => /^echo .*no test specified.* && exit 1$/.test(text);

const piecesOf = (script: Script): Piece[] =>
  isEndToEnd(script) || isPlaceholder(script) ? [script] : stepsOf(script);

/** A recipe with a shebang stays in one piece unless each of its lines can run alone. */
function partsOf(script: Script): Line[] {
  const lines = piecesOf(script);
  return script.text.startsWith('#!') && !lines.every(standsAlone) ? [script] : lines;
}

/** Only Pixi's environment has a task's tools. Behind `env`, a tool is not mistaken for the task of its name. */
function inPixi(line: Line, call: string, reader: ScriptReader): Line {
  if (line.text.startsWith('pixi run ')) return { ...line, text: line.text.replace('pixi run ', call) };
  const [command, ...others] = reader.commandsOf(line.text, line.folder);
  if (!command || others.length > 0 || isHelper(command.path) || !standsAlone(line)) return line;
  const [asCall] = reader.commandsOf(call + line.text, line.folder);
  const needsEnv = /^\w+=/.test(line.text) || (asCall && reader.follow(asCall)?.[0]?.name);
  return { ...line, text: `${call}${needsEnv ? 'env ' : ''}${line.text}` };
}

/** What a call of a script or a target comes down to, one level deeper. */
export function spellOut(
  { text, folder }: Line,
  unfitFolders: string[],
  reader: ScriptReader,
  runsUnfit: (line: Line) => boolean,
): Line[] | undefined {
  const [command, ...others] = reader.commandsOf(text, folder);
  // Variables and an environment, as in `uv run bash lint.sh`, apply to each line.
  const environment = command?.isWrapped ? /^\w+ run (?:--[\w=-]+ )*(?=(?:ba)?sh |\.?\/?[\w/-]+\.sh\b)/ : undefined;
  const [prefix] = /^(?:\w+=[\w.:/-]* )+/.exec(text) ?? environment?.exec(text) ?? [];
  if (prefix) {
    const lines = spellOut({ text: text.slice(prefix.length), folder }, unfitFolders, reader, runsUnfit);
    const takesThem = lines?.every((line) => standsAlone(line) && !/[|;&(]/.test(line.text));
    return takesThem ? lines?.map((line) => ({ ...line, text: prefix + line.text })) : undefined;
  }
  // Other wrappers before the call would be lost.
  const called = command && others.length === 0 && text.startsWith(command.path) && reader.follow(command);
  if (!called) return undefined;
  const scripts = called.map((each) => ({ ...each, text: reader.withFoldersListed(each.text, each.folder) }));
  if (scripts.some(({ isWholeFile }) => isWholeFile)) {
    const steps = scripts.flatMap(stepsOf);
    return steps.every(standsAlone) ? steps : undefined;
  }
  const [pixi] = /^pixi run (?:(?:-e|--environment) \S+ |--[\w=-]+ )*/.exec(text) ?? [];
  if (pixi) return scripts[0]?.name ? scripts.flatMap(partsOf).map((line) => inPixi(line, pixi, reader)) : undefined;
  if (!scripts.some(({ inWorkspace }) => inWorkspace)) return scripts.flatMap(partsOf);
  const isUnfit = (script: Script): boolean => unfitFolders.some((each) => posix.relative(each, script.folder) === '');
  return withUnfitApart(command, scripts, isUnfit, reader, runsUnfit);
}

/** A workspace's runner keeps the order and the cache, so only the packages with an unfit step are taken out of it. */
function withUnfitApart(
  command: Command,
  scripts: Script[],
  isUnfit: (script: Script) => boolean,
  reader: ScriptReader,
  runsUnfit: (line: Line) => boolean,
): Line[] | undefined {
  const { folder } = command;
  const apart = [...new Set(scripts.filter(isUnfit).map((script) => script.folder))];
  if (apart.length === 0) return undefined;
  const fit = scripts.filter((script) => !isUnfit(script));
  const rest = fit.length > 0 ? reader.excluding(command, apart) : undefined;
  // The other packages may still need the builds of these.
  const kept = rest ? reader.expand(rest, folder) : undefined;
  const isKept = (script: Script): boolean =>
    kept?.scripts.some((each) => each.folder === script.folder && each.text === script.text) === true;
  const taken = scripts.filter((each) => isUnfit(each) && !isKept(each));
  const tasks = command.words.filter((word) => taken.some(({ name }) => name === word));
  const keepsOnlyBuilds = tasks.length === 1 && !runsUnfit({ text: rest ?? '', folder });
  if (rest && (keepsOnlyBuilds || !kept?.scripts.some(isUnfit)))
    return [{ text: rest, folder }, ...taken.flatMap(piecesOf)];
  if (Math.max(apart.length, new Set(fit.map((script) => script.folder)).size) <= maxPackages)
    return scripts.flatMap(piecesOf);
  if (command.words.filter((word) => scripts.some(({ name }) => name === word)).length > 1) return undefined;
  // The packages that need an unfit build go with it.
  const lost = reader.withDependents(apart);
  const remainder = fit.some((each) => !lost.includes(each.folder)) && reader.excluding(command, lost);
  return remainder && !reader.expand(remainder, folder).scripts.some(isUnfit)
    ? [
        { text: remainder, folder },
        ...scripts
          .filter(isUnfit)
          .flatMap(piecesOf)
          .filter((line) => isEndToEnd(line) || runsUnfit(line)),
      ]
    : undefined;
}
