import type { Catalog } from '../choosing/catalog.ts';
import { coverOf } from '../choosing/suites/exclusions.ts';
import { suite } from '../node/suite.ts';
import { quoted } from '../scripts.ts';
import { textsIn } from '../tables.ts';
import { manifests } from './index.ts';
import { parseManifest } from './manifest.ts';

export const catalog: Catalog = {
  hazardInSettings: ({ words }) =>
    words.some((word) => /^--env(?:-file)?(?:$|=(?!.*test))/.test(word))
      ? { why: 'loads an env file, which may name a database' }
      : undefined,
  suite: {
    ...suite,
    settings(_, read) {
      const { exclude, test } = parseManifest(manifests.map((name) => read(name)).find(Boolean)) ?? {};
      const paths = textsIn([exclude, test?.exclude]);
      return { text: '', ignored: paths.filter((path) => !path.startsWith('!')) };
    },
    isTest: (path) => /(?:^|[/._])test\.m?[jt]sx?$/.test(path),
    browser: /^import (?!type ).*['"][^'"]*(?:puppeteer|playwright|astral)/m,
    database: suite.database && { ...suite.database, manifests, driver: /postgres|mysql|mongo|redis/ },
    // The flag takes the place of the settings.
    without: (text, _, { unfit, fit, settings: { ignored = [] } }) =>
      `${text} --ignore=${[...ignored, ...coverOf(unfit, fit)].map(quoted).join(',')}`,
  },
  tools: [
    { match: /^deno fmt/, role: 'format', fixing: { add: '--check' } },
    { match: /^deno lint/, role: 'lint', fixing: { drop: /--fix/ } },
    { match: /^deno check/, role: 'types' },
    { match: /^deno test/, role: 'test' },
  ],
  hazards: {
    'starts a server': [/^deno serve\b/],
    'rewrites files': [/^deno fmt\b(?!.* --check)/, /^deno test .* (?:-u|--update)(?: |$)/],
    'installs or downloads something': [/^deno (?:install|add|cache|upgrade)\b/],
  },
};
