/** What projects share whatever their language: shell scripts, local settings, and the usual names of test files. */
import type { Ecosystem } from '../ecosystem.ts';
import { stampsOf } from '../folder-listing.ts';

const localSettings = ['.env', '.env.local', '.env.test'];

export const shell: Ecosystem = {
  id: 'shell',
  // Most package managers end their lockfile's name like this, including those that have no folder here.
  lockfiles: ['*.lock'],
  scriptFiles: ['*.sh', '*.bash'],
  installed: {
    fingerprint: (folder, names) =>
      stampsOf(
        folder,
        localSettings.filter((name) => names.has(name)),
      ),
    linked: localSettings,
  },
  variables: { affectResults: ['TZ'] },
  faults: {
    command: [
      /^(?:.{0,200}\W)?(?:ba|da|z|k)?sh: (?:(?:line )?\d+: )?([^\s:]+): (?:(?:command )?not found|No such file or directory|Permission denied)$/m,
      /^.{0,200}\.sh: (?:line )?\d+: ([^\s:]+): (?:command )?not found$/m,
      /command not found: ([^\s:]+)$/m,
      /^(?:\S*\/)?env: ['‘]?([^\s:'’]+)['’]?: (?:No such file or directory|Command not found)/m,
      /^'([^\s']+)' is not recognized as an internal or external command/m,
    ],
  },
  weakenings: {
    testFile: /(^|\/)(__tests__\/.*|[^/]*\.(test|spec)\.\w+)$/,
    interpreters: ['sh', 'bash'],
  },
};
