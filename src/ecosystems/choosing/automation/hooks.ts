/** The commands of a repository's git hooks. */
import type { ProjectFiles } from '../../project-files.ts';
import { collect } from '../../registry.ts';
import { tableAt, textsIn } from '../../tables.ts';
import { type Line, linesOf } from '../shell-lines.ts';
import { type GivenLine, givenLines, type HookSite } from './hook-commands.ts';
import { lefthookCommands } from './lefthook.ts';
import { lintStagedCommands } from './lint-staged.ts';
import { type HookLine, hookLines, manifestsFor } from './pre-commit.ts';
import { readYaml } from './yaml-files.ts';

const hookNames = ['pre-commit', 'pre-push'];

/** husky and simple-git-hooks have plain shell code. */
function shellHooks(files: ProjectFiles): Line[] {
  const manifest = readYaml(files, ...manifestsFor({ ecosystem: 'node' }));
  const tables = [
    tableAt(manifest.husky).hooks,
    manifest['simple-git-hooks'],
    readYaml(files, '.simple-git-hooks.json', 'simple-git-hooks.json'),
  ];
  return hookNames
    .flatMap((name) => textsIn([files.read(`.husky/${name}`), ...tables.map((table) => tableAt(table)[name])]))
    .flatMap((text) => linesOf({ text: text.replaceAll('\r\n', '\n'), folder: '.' }));
}

/** When a turn ends, nothing is staged or about to be pushed, so such a command would check nothing. */
const asksGit =
  /\bgit diff\b.*--name|--(?:staged|cached|changed\w*|since|onlyChanged|lastCommit|findRelatedTests)\b|\bvitest related\b/;

export function seesAllFiles({ text, folder }: Line, { reader }: HookSite): boolean {
  return ![{ text }, ...reader.expand(text, folder).scripts].some((each) => asksGit.test(each.text));
}

/** The lines of lefthook, husky and their kin that may be checks, and those that format files. */
export function gitHookLines(site: HookSite): Record<'checking' | 'formatting', GivenLine[]> {
  const { files, catalogs, reader } = site;
  const ofLefthook = hookNames.flatMap((name) => lefthookCommands(files, name));
  const ofShell = shellHooks(files);
  const calls = [...ofLefthook, ...ofShell]
    .flatMap(({ text, folder }) => reader.expand(text, folder).commands)
    .filter(({ words }) => words[0] === 'lint-staged');
  const own = [...givenLines(ofLefthook, site), ...ofShell];
  const staged = givenLines(
    calls.flatMap((call) => lintStagedCommands(call, files)),
    site,
  );
  // lint-staged is how a project formats its files little by little. A full run would be red on all the others.
  const findsFaults = ({ text, folder, formatter }: GivenLine): boolean =>
    !formatter &&
    reader
      .expand(text, folder)
      .commands.every((command) => /^(?:lint|format|types)$/.test(catalogs.toolOf(command)?.role ?? ''));
  return { checking: [...own, ...staged.filter(findsFaults)], formatting: [...own, ...staged] };
}

/** A project with these hooks expects its people to have the tools. */
const usualHooks = /^(?:ruff|black|isort|flake8|biome|golangci-lint)$/;

/** A published hook brings its own tool. Unless CI asks for it, it counts only if the project may have that tool too. */
export function preCommitLines(files: ProjectFiles): HookLine[] {
  const declared = files.read(...collect(({ manifests }) => manifests));
  return hookLines(files).filter(({ text, isLocal, passedOver }) => {
    if (passedOver) return false;
    const [program = ''] = text.split(' ');
    return (
      isLocal || usualHooks.test(program) || new RegExp(`"${program}\\b`).test(declared) || files.hasProgram(program)
    );
  });
}
