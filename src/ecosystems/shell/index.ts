/** What projects share whatever their language: shell scripts, local settings, and the usual names of test files. */
import type { Ecosystem } from '../ecosystem.ts';
import { stampsOf } from '../folder-listing.ts';

const isDotenv = (name: string): boolean =>
  /^\.env(?:\.|$)/.test(name) && !/\.(?:example|sample|template|dist)$/.test(name);

export const shell: Ecosystem = {
  id: 'shell',
  // Most package managers end their lockfile's name like this, including those that have no folder here.
  lockfiles: ['*.lock'],
  installed: {
    fingerprint: (folder, names) => stampsOf(folder, [...names].filter(isDotenv)),
  },
  ignored: {
    leftovers: [
      '*.log',
      '*.pid',
      '*.swp',
      '*~',
      '.DS_Store',
      'Thumbs.db',
      '.idea',
      '.vscode',
      '.history',
      '.direnv',
      'coverage',
      'coverage.*',
      'junit.xml',
      'lcov.info',
    ],
    settings: ['.env', '.env.*', '*.env', '.envrc'],
  },
  variables: {
    // The shell's own, the terminal's, the desktop's and the editor's. The programs that PATH leads to count instead of it.
    incidental:
      /^(?:_.*|PATH|MANPATH|INFOPATH|PWD|OLDPWD|SHLVL|SHELL|PS\d|PROMPT.*|HIST.*|LINES|COLUMNS|COLOR.*|LS_?COLORS|LESS.*|PAGER|EDITOR|VISUAL|DISPLAY|MAIL|WINDOW.*|STY|TRACEPARENT|INVOCATION_ID|JOURNAL_STREAM|(?:TERM|ITERM|TMUX|ZELLIJ|KITTY|WEZTERM|ALACRITTY|GHOSTTY|WARP|WT|VTE|STARSHIP|ATUIN|DIRENV|SSH|GPG|DBUS|XDG|XPC|GNOME|KDE|WAYLAND|VSCODE|TURNGATE)(?:_.*)?|GIT_(?:ASKPASS|EDITOR|PAGER)|.*(?:_PID|_SESSION|SESSION_?ID|_SOCK|_TTY))$/,
  },
  faults: {
    command: [
      /^(?:.{0,200}\W)?(?:ba|da|z|k)?sh: (?:(?:line )?\d+: )?([^\s:]+): (?:(?:command )?not found|No such file or directory|Permission denied)$/m,
      /^.{0,200}\.sh: (?:line )?\d+: ([^\s:]+): (?:command )?not found$/m,
      /command not found: ([^\s:]+)$/m,
      /^(?:\S*\/)?env: ['‘]?([^\s:'’]+)['’]?: (?:No such file or directory|Command not found)/m,
      /^'([^\s']+)' is not recognized as an internal or external command/m,
    ],
    network: [
      /(?:Could not|Couldn't|Unable to) resolve host(?:name)?:? ["']?([\w.-]+)/i,
      /Temporary failure in name resolution|Network is unreachable|\bENETUNREACH\b|nodename nor servname provided/,
      // The ports of PostgreSQL, MySQL, Redis and MongoDB. On any other, the code under test may be what did not start.
      /ECONNREFUSED \S*:(5432|3306|6379|27017)\b|Can't reach database server at \S*:`?(\d+)|port (5432) failed: Connection refused/,
      /Cannot connect to the (Docker) daemon/,
      // What macOS answers to a check that runs offline.
      /\bconnect EPERM\b|port \d+ failed: Operation not permitted/,
    ],
  },
  scripts: () => import('./scripts.ts'),
  outside: () => import('./outside.ts'),
  footprint: () => import('./footprint.ts'),
  weakenings: () => import('./weakenings.ts'),
  catalog: () => import('./catalog.ts'),
};
