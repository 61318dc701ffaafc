/** The published hooks that have no row in the table. Most are named after their tool, which a catalog may know. */
import { posix } from 'node:path';
import { type Table, textsIn } from '../../tables.ts';
import type { Catalogs } from '../catalog.ts';
import type { HookTool } from './hook-tools.ts';

/** Endings that tell how a hook gets its tool. */
const packaging = /-(?:system|docker|src|py|conda)$/;
/** What a repository adds to the name of its tool. */
const mirror = /^(?:mirrors|pre-commit)-|(?:-pre-commit)?(?:\.git)?$/g;
/** Another hook of a linter's repository may well do the opposite of linting. */
const fixes = /fix|format|fmt/;

function namesOf({ id, repo }: Table): string[] {
  const name = String(id).replace(packaging, '');
  const ofRepository = posix.basename(String(repo)).toLowerCase().replace(mirror, '');
  return [name, name.replace(/-(?=\w+$)/, ' '), ...(fixes.test(name) ? [] : [ofRepository])];
}

export function toolByName(hook: Table, catalogs: Catalogs): HookTool | undefined {
  const ids = [String(hook.id)];
  const equivalent = catalogs.equivalentOf(String(hook.id));
  if (equivalent) return { ids, command: equivalent.replace(/ \[(.*)\]$/, ' $1') };
  for (const command of namesOf(hook).flatMap((name) => [name, `${name} --check`])) {
    const words = command.split(' ');
    const tool = catalogs.toolOf({ words, path: words[0] ?? '', folder: '.' });
    if (!tool || !['lint', 'format', 'types'].includes(tool.role)) continue;
    // Python's tools want to be told their files. The others find them by themselves.
    if (tool.ecosystem !== 'python') return { ids, command, ecosystem: tool.ecosystem };
    const types = textsIn([hook.types, hook.types_or].flat());
    return { ids, command, reads: types.length > 0 ? types : ['python'], takes: 'files' };
  }
  return undefined;
}

/** The repositories of small hooks for white space, file names and the like. */
const housekeeping = /^(?:local|meta|builtin)$|\/(?:pre-commit|pygrep)-hooks(?:\.git)?$/;
/** Hooks for commits, secrets, lockfiles and generated files. */
const otherWork = /commit|secret|leaks|audit|deny|\block\b|export|sync|generate|toc\b|^poetry|^go-mod/;

/** Whether people would miss it among the checks. */
export const judgesCode = ({ id, repo }: Table): boolean =>
  !housekeeping.test(String(repo)) && !otherWork.test(String(id));
