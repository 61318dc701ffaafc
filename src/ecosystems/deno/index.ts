/** Deno. It fetches what a run needs into a cache in the home folder, or into the folder that Node uses. */
import { quoted } from '../../platform/text.ts';
import type { Ecosystem } from '../ecosystem.ts';
import type { Command } from '../scripts.ts';

export const manifests = ['deno.json', 'deno.jsonc'];

/** Deno colours the first word even in a pipe. */
const lacksModule =
  /error\S*: (?:Failed (?:loading|caching|to (?:download|fetch))|JSR package|Import '(?:https?|jsr|npm):)/;

/** The command that loads the modules of a run of tests, and runs none of them. */
const loadingOf = ({ words: [program, verb, ...rest] }: Command): string | undefined =>
  program === 'deno' && verb === 'test' ? ['deno test --no-run', ...rest.map(quoted)].join(' ') : undefined;

export const deno: Ecosystem = {
  id: 'deno',
  manifests,
  lockfiles: ['deno.lock', 'import_map.json'],
  taskFiles: manifests,
  ignored: { leftovers: ['cov_profile'] },
  tools: {
    analysers: [/^deno (?:check|lint|fmt|doc)(?: |$)/],
    downloads: [{ lacking: lacksModule, fetch: loadingOf }],
  },
  faults: {
    script: [/^Task not found: (\S+)/m],
    runtime: [/Unsupported lockfile version '\d+'\. Try upgrading Deno/],
    network: [/error sending request for url \(https?:\/\/([\w.-]+)[^\n]*dns error/],
  },
  settingsFile: /^deno\.jsonc?$/,
  footprint: () => import('./footprint.ts'),
  weakenings: () => import('./weakenings.ts'),
  detection: { rootFiles: manifests, load: () => import('./detect.ts') },
  scripts: () => import('./scripts.ts'),
  advice: () => import('./advice.ts'),
  catalog: () => import('./catalog.ts'),
};
