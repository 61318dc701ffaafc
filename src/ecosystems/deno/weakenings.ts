import type { WeakeningSigns } from '../weakenings.ts';
import { manifests } from './index.ts';
import { parseManifest, tasksOf } from './manifest.ts';

/** The language itself is Node's, and its signs are listed there. */
export const signs: WeakeningSigns = {
  settings: [
    {
      file: /^deno\.jsonc?$/,
      strict: /^compilerOptions\.(?:strict\w*|no(?:Implicit|Unused|Unchecked)\w+|checkJs)$/,
      selected: /^lint\.rules\.(?:tags|include)$/,
      ignored: /^lint\.rules\.exclude$/,
      ignoredPaths: /^(?:(?:lint|fmt|test)\.)?exclude$/,
    },
  ],
  flags: { lax: /^--no-(?:check|run)$/, ignored: /^--rules-exclude$/ },
  checkers: /\bdeno (?:test|check|lint|fmt)\b/g,
  scripts: { files: manifests, read: (text) => tasksOf(parseManifest(text)) },
};
