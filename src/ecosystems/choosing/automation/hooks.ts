/** The commands of a repository's git hooks. */
import type { ProjectFiles } from '../../project-files.ts';
import { tablesIn, textsIn } from '../../tables.ts';
import type { Catalogs } from '../catalog.ts';
import type { Line } from '../shell-lines.ts';
import { linesBelow } from './jobs.ts';
import { readYaml } from './yaml-files.ts';

/** A hook gets the staged files. As a check, it gets the whole folder. */
export function lefthookLines(files: ProjectFiles): Line[] {
  const hooks = readYaml(files, 'lefthook.yml', 'lefthook.yaml', '.lefthook.yml', '.lefthook.yaml');
  return linesBelow([hooks['pre-commit'], hooks['pre-push']], '.').map(({ text, folder }) => ({
    text: text.replace(/"?\{(?:staged_files|push_files|all_files|files)\}"?/g, '.'),
    folder,
  }));
}

/** `pre-commit run` would let its hooks fix files, so each known tool is started by itself. */
export function preCommitLines(files: ProjectFiles, catalogs: Catalogs): Line[] {
  return tablesIn(readYaml(files, '.pre-commit-config.yaml').repos).flatMap(({ repo, hooks }) =>
    tablesIn(hooks).flatMap(({ id, entry, args, stages, pass_filenames: takesFiles }) => {
      if (stages && textsIn(stages).every((stage) => /manual|commit-msg|^post/.test(stage))) return [];
      const own = repo === 'local' && typeof entry === 'string';
      // A script that goes through the files it is given cannot take a folder in their place.
      if (own && takesFiles !== false && /\bfor \w+ in "?\$[@*]/.test(files.read(entry))) return [];
      const text = own
        ? [
            entry,
            ...textsIn(args),
            ...(takesFiles === false || /^(?:npm|pnpm|yarn|bun) run /.test(entry) ? [] : ['.']),
          ].join(' ')
        : catalogs.equivalentOf(String(id))?.replace(/ \[|$/, (end) => ['', ...textsIn(args)].join(' ') + end);
      return text ? { text, folder: '.' } : [];
    }),
  );
}
