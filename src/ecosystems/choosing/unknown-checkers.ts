/** The programs that no catalog has, but that a project declares and its CI runs as checks. */
import type { ProjectFiles } from '../project-files.ts';
import type { Command } from '../scripts.ts';
import type { Tool } from './catalog.ts';
import { type Role, roleNamed } from './roles.ts';

/** Task runners whose tasks are not read. Such a `lint` may well fix files. */
export const otherRunner =
  /^(?:moon|rush|bazel(?:isk)?|pants|earthly|dagger|mage|invoke|inv|doit|duty|paver|fab|spin|poe|rye|nix|pixi|grunt|gulp|jake|hereby|nps|wireit|lage|robo|phing|castor|grumphp|thor|toys)$/;

/** Programs that start others, or that work on a check's results. */
const isNoChecker =
  /^(?:npm|npx|pnpm|yarn|bun|deno|node|tsx|ts-node|python[\d.]*|uvx?|pip3?|poetry|pdm|hatch|php|composer|ruby|bundle|rake|rails|make|just|task|git|turbo|nx|lerna|moon|prek|lefthook|pre.commit|dotenv|concurrently|nyc|c8|twine|django-admin|flask|alembic|prisma|\w+\.\w+)$|cov|commit|link|lychee|audit|safety|updates|licen[sc]e|changeset/;
const changesSomething =
  /(?:^|[ :_-])(?:fix|write|update|generate|init|install|sync|upload|serve|start|in-place|i|w)\b/;

/** Other titles, such as "Check the version" or "Deploy to test", may be those of any chore. */
const checkingTitle = /^(?:run )?(?:lint|type.?check|(?:unit )?tests?$)/;

/** What the command's own words say that it checks, or else the title of its step. */
export function checkingRoleOf({ words }: Command, title = ''): Role | undefined {
  const [program = '', first = ''] = words;
  const subcommand = /^(?:lint|check|test|type-?check|validate|verify|format|fmt)$/.test(first) ? first : '';
  const role =
    roleNamed(subcommand) ?? roleNamed(program) ?? roleNamed(checkingTitle.exec(title.toLowerCase())?.[0] ?? '');
  return role === 'build' ? undefined : role;
}

function isDeclared(program: string, manifests: string): boolean {
  const code = manifests.replace(/^\s*(?:#|name *=|"name":).*/gm, '');
  return new RegExp(`(?:^|["'/])${program}(?:-cli)?(?:["'=<>~[]| [=<>~]|$)`, 'm').test(code);
}

/** `manifests` are the names of the files in which one ecosystem declares dependencies. */
export function declaredChecker(
  command: Command,
  { title, script = '' }: { title?: string; script?: string },
  manifests: string[],
  root: ProjectFiles,
): Tool | undefined {
  const [program = '', first = ''] = command.words;
  const line = command.words.join(' ');
  const role = checkingRoleOf(command, title) ?? roleNamed(script);
  if (
    !role ||
    role === 'build' ||
    !/^[\w-]+$/.test(program) ||
    isNoChecker.test(program) ||
    changesSomething.test(line)
  )
    return undefined;
  if (otherRunner.test(program)) return undefined;
  // Without such a flag, a formatter rewrites files.
  if (/format|fmt/i.test(`${line} ${title} ${script}`) && !/ (?:--)?(?:check|diff|dry-run)\b/.test(line))
    return undefined;
  if (![root, root.below(command.folder)].some((files) => isDeclared(program, files.read(...manifests))))
    return undefined;
  if (/^[\w-]+$/.test(first) && checkingRoleOf({ ...command, words: ['', first] }))
    return { match: new RegExp(`^${program} ${first}`), role };
  // Its other uses may do anything.
  return { match: new RegExp(`^${line.replace(/[^\w -]/g, '\\$&')}$`), name: program, role };
}
