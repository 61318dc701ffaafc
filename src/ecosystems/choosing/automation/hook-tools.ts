/** What the published hooks of pre-commit run, in a form that only reports. */

export interface HookTool {
  /** The ids of its hooks. */
  ids: string[];
  command: string;
  /** What the hook passes unless the config has `args`. */
  args?: string[];
  /** The types of the files that it finds in a folder. Without them, it is given no paths. */
  reads?: string[];
  /**
   * `folders`: below the root, where it would enter what git ignores. `globs`: as patterns that it expands itself.
   * `files`: one by one. By default it is given the root.
   */
  takes?: 'folders' | 'globs' | 'files';
  /** Makes it pass over a path. */
  skip?: string;
  /** Makes its own excludes hold for the paths that it is given. */
  withPaths?: string;
  /** It reads the settings nearest to each file, so it can run in each project of this ecosystem. */
  ecosystem?: string;
}

const reads = ['python', 'pyi'];
const ecosystem = 'python';
const scripts = ['javascript', 'jsx', 'ts', 'tsx'];
const styles = ['css', 'scss', 'less'];
const web = [...scripts, ...styles, 'json', 'yaml', 'markdown', 'html', 'vue'];
const likeRuff = { reads, withPaths: '--force-exclude', ecosystem };
const inNode = { ecosystem: 'node' };
const named = (ids: string, rest: Partial<HookTool> = {}): HookTool[] =>
  ids.split(' ').map((id) => ({ ids: [id], command: id, ...rest }));

export const hookTools: HookTool[] = [
  { ids: ['ruff', 'ruff-check'], command: 'ruff check', skip: '--extend-exclude=', ...likeRuff },
  { ids: ['ruff-format'], command: 'ruff format --check', skip: '--exclude=', ...likeRuff },
  { ids: ['muff-format'], command: 'muff format --check', skip: '--exclude=', ...likeRuff },
  { ids: ['black', 'black-jupyter'], command: 'black --check', reads, ecosystem },
  { ids: ['isort'], command: 'isort --check', reads, skip: '--extend-skip=', withPaths: '--filter-files' },
  { ids: ['yapf', 'yapf-diff'], command: 'yapf --diff --recursive', reads, takes: 'folders' },
  { ids: ['flake8'], command: 'flake8', reads },
  {
    ids: ['mypy'],
    command: 'mypy',
    args: ['--ignore-missing-imports', '--scripts-are-modules'],
    reads,
    takes: 'folders',
    skip: '--exclude=',
  },
  { ids: ['bandit'], command: 'bandit -r', reads, takes: 'folders' },
  { ids: ['ty'], command: 'ty check' },
  { ids: ['pyrefly-check'], command: 'pyrefly check' },
  { ids: ['import-linter'], command: 'lint-imports' },
  { ids: ['deptry'], command: 'deptry', args: ['.'] },
  { ids: ['numpydoc-validation'], command: 'numpydoc lint', reads, takes: 'files' },
  { ids: ['sqlfluff-lint'], command: 'sqlfluff lint', reads: ['sql'], takes: 'folders' },
  ...named('pylint pyright basedpyright pydocstyle pydoclint pycodestyle refurb', { reads, takes: 'folders' }),
  ...named('vulture interrogate actionlint'),
  ...named('doc8 sphinx-lint', { reads: ['rst'], takes: 'folders' }),

  { ids: ['prettier'], command: 'prettier --check', reads: web, takes: 'globs', skip: '!', ...inNode },
  { ids: ['eslint'], command: 'eslint', reads: scripts, takes: 'globs', skip: '--ignore-pattern=', ...inNode },
  { ids: ['stylelint'], command: 'stylelint', reads: styles, takes: 'globs', skip: '!', ...inNode },
  { ids: ['biome-check'], command: 'biome check', reads: [...scripts, 'json', 'css'], ...inNode },
  { ids: ['biome-ci'], command: 'biome ci', reads: [...scripts, 'json', 'css'], ...inNode },
  { ids: ['markdownlint', 'markdownlint-fix'], command: 'markdownlint', reads: ['markdown'], takes: 'folders' },
  { ids: ['markdownlint-cli2'], command: 'markdownlint-cli2', reads: ['markdown'], takes: 'globs', skip: '!' },
  { ids: ['cspell'], command: 'cspell --no-must-find-files --gitignore', reads: ['text'], skip: '--exclude=' },

  { ids: ['golangci-lint', 'golangci-lint-full', 'golangci-lint-mod'], command: 'golangci-lint run' },
  { ids: ['fmt', 'cargo-fmt'], command: 'cargo fmt --all --check' },
  { ids: ['clippy'], command: 'cargo clippy', args: ['--', '-D', 'warnings'] },

  { ids: ['codespell'], command: 'codespell', reads: ['text'], takes: 'folders' },
  { ids: ['typos'], command: 'typos', reads: ['text'], skip: '--exclude=', withPaths: '--force-exclude' },
  { ids: ['yamllint'], command: 'yamllint', reads: ['yaml'], takes: 'folders' },
  { ids: ['shellcheck'], command: 'shellcheck', reads: ['shell'], takes: 'files' },
  { ids: ['shfmt'], command: 'shfmt -d', reads: ['shell'], takes: 'folders' },
  { ids: ['hadolint'], command: 'hadolint', reads: ['dockerfile'], takes: 'files' },
];
