/** The programs that no catalog has, but that a project depends on and its CI runs as checks. */
import type { ProjectFiles } from '../project-files.ts';
import type { Command, Script } from '../scripts.ts';
import type { Tool } from './catalog.ts';
import { type Role, roleNamed } from './roles.ts';

/** Task runners whose tasks are not read. Such a `lint` may well fix files. */
export const otherRunner =
  /^(?:moon|rush|bazel(?:isk)?|pants|earthly|dagger|mage|invoke|inv|doit|duty|paver|fab|spin|poe|rye|nix|pixi|grunt|gulp|jake|hereby|nps|nur|wireit|lage|robo|phing|castor|grumphp|precious|thor|toys)$/;

export const startsOthers =
  /^(?:npm|npx|pnpm|yarn|bun|deno|node|tsx|ts-node|python[\d.]*|uvx?|pip3?|poetry|pdm|hatch|php|composer|ruby|bundle|rake|rails|make|just|task|git|turbo|nx|lerna|prek|lefthook|pre.commit|dotenv|concurrently|nyc|c8|gro|cargo|go|dotnet|mvn|gradle|docker)$/;
const worksOnDatabase = /^(?:django-admin|flask|alembic|prisma|drizzle-kit|supabase)$/;
/** They judge something else than the code: coverage, commits, links, dependencies or a package. */
export const judgesOtherThings =
  /cov|commit|gitlint|link|lychee|audit|safety|updates|licen[sc]e|changeset|twine|^(?:composer validate|cargo deny|go mod)/;
const changesSomething =
  /(?:^|[ :_-])(?:fix|write|update|(?:code)?gen\w*|init|install|prepare|sync|upload|serve|start|dev|watch|login|in-place|i|w)\b|https?:/;

export const reachesOut = ({ words }: Command): boolean =>
  worksOnDatabase.test(words[0] ?? '') ||
  /https?:|\b(?:pull|push|download|upload|fetch|introspect\w*|dump)\b/.test(words.join(' '));

const checkingSubcommand = /^(?:lint|check|test|type-?check|validate|verify|format|fmt|analy[sz]e|credo)(?:-\w+)?$/;
const reportingFlag =
  / --?(?:check(?:-only|-formatted)?|set-exit-if-changed|diff|dry-run|exit-code|frail|ci|strict|max-warnings)\b/;
/** Other titles, such as "Check the version" or "Deploy to test", may be those of any chore. */
const checkingTitle = /^(?:run )?(?:lint|type.?check|(?:unit )?tests?$)/;

const inspects = /check|lint|analy|verif|validat|complexity|quality/i;

/** What the command's own words say that it checks, or else the title of its step. */
export function checkingRoleOf({ words }: Command, title = ''): Role | undefined {
  const [program = '', first = ''] = words;
  const role =
    roleNamed(checkingSubcommand.test(first) ? first : '') ??
    roleNamed(program) ??
    roleNamed(checkingTitle.exec(title.toLowerCase())?.[0] ?? '') ??
    (reportingFlag.test(words.join(' ')) ? 'check' : undefined);
  return role === 'build' ? undefined : role;
}

/** What is around a command in CI. */
export interface Surroundings {
  /** It is given files or folders of the project. */
  readsCode: boolean;
  isBare?: boolean;
  /** That of its step, if it is all that the step runs. */
  title?: string;
  /** The script that spells it out, and whether it is what this is for. */
  script?: Script;
  isAlone: boolean;
}

function roleOf(command: Command, { title = '', script, isAlone, readsCode }: Surroundings): Role | undefined {
  const name = script?.name ?? '';
  const line = command.words.join(' ');
  // Even a dry run of these logs in to the person's account.
  if (/^\S+ (?:\S+ )?(?:deploy|publish|release|apply|plan)\b/.test(line)) return undefined;
  const onlyAsks = /(?<= --check)(?: |$)/.test(line) && !reachesOut(command);
  if (!onlyAsks && (changesSomething.test(line) || changesSomething.test(name))) return undefined;
  const named = isAlone && !/^(?:pre|post)/.test(name) ? roleNamed(name) : undefined;
  const role = checkingRoleOf(command, title) ?? named ?? (readsCode && inspects.test(title) ? 'lint' : undefined);
  if (role !== 'test' && [name, ...command.words.slice(0, 2)].some((word) => roleNamed(word) === 'build'))
    return undefined;
  // Without such a flag, a formatter rewrites files.
  return /format|fmt/i.test([...command.words.slice(0, 2), title, name].join(' ')) && !reportingFlag.test(line)
    ? undefined
    : role;
}

export function isDeclared(
  { words: [program = ''], folder }: Command,
  manifests: string[],
  root: ProjectFiles,
): boolean {
  if (!/^[\w-]+$/.test(program)) return false;
  const text = [root, root.below(folder)].map((files) => files.read(...manifests)).join('\n');
  // What the project's own command does has not been read.
  if (new RegExp(`^"?${program}"? *= *["'][\\w.]+:[\\w.]+["']`, 'm').test(text)) return false;
  const code = text.replace(/^\s*(?:#|name *=|"name":).*/gm, '');
  return new RegExp(`(?:^|["'/])${program}(?:-cli)?(?:["'=<>~[]| [=<>~]|$)|"@${program}/cli"`, 'm').test(code);
}

/** The toolchains that have no ecosystem here, each with the file that shows its use. */
const toolchains: Record<string, string> = {
  flutter: 'pubspec.yaml',
  dart: 'pubspec.yaml',
  swift: 'Package.swift',
  mix: 'mix.exs',
  gleam: 'gleam.toml',
  scarb: 'Scarb.toml',
  forge: 'foundry.toml',
  sbt: 'build.sbt',
  lein: 'project.clj',
  stack: 'stack.yaml',
  dune: 'dune-project',
};

/** Their tests are not read, so only a bare job can show that they need nothing. */
function isOfToolchain(
  { words: [program = '', first = ''], folder }: Command,
  role: Role,
  around: Surroundings,
  root: ProjectFiles,
): boolean {
  const manifest = Object.hasOwn(toolchains, program) && root.below(folder).find(toolchains[program] ?? '');
  return Boolean(manifest) && checkingSubcommand.test(first) && (role !== 'test' || around.isBare === true);
}

/** `manifests` are the names of the files in which one ecosystem declares dependencies and scripts. */
export function checkerShownByCi(
  command: Command,
  around: Surroundings,
  manifests: string[],
  root: ProjectFiles,
): Tool | undefined {
  const [program = '', first = ''] = command.words;
  const isExcluded = [otherRunner, startsOthers, worksOnDatabase, judgesOtherThings].some((kind) => kind.test(program));
  const role = /^[\w-]+$/.test(program) && !isExcluded ? roleOf(command, around) : undefined;
  if (!role) return undefined;
  // A manifest's script finds the programs of its dependencies, which need not have their packages' names.
  const isInScript = !command.launcher && manifests.some((name) => around.script?.file.endsWith(name));
  if (!isInScript && !isDeclared(command, manifests, root) && !isOfToolchain(command, role, around, root))
    return undefined;
  if (checkingSubcommand.test(first) && role !== 'format') return { match: new RegExp(`^${program} ${first}`), role };
  // Its other uses may do anything.
  return { match: new RegExp(`^${command.words.join(' ').replace(/[^\w -]/g, '\\$&')}$`), name: program, role };
}
