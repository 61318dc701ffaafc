/** The commands that a repository runs on every change: in its CI, and in its git hooks. */
import { parse, stringify } from 'yaml';
import { ciFiles, type ProjectFiles, workflowsIn } from '../project-files.ts';
import { quoted, resolveFrom } from '../scripts.ts';
import { type Table, tableAt, tablesIn, textsIn } from '../tables.ts';
import type { Catalogs } from './catalog.ts';
import { logsInToCloud, mayHaveServer } from './ci-servers.ts';
import { type Line, linesOf, standsAlone } from './steps.ts';

export interface CiLine extends Line {
  /** Its job starts a database server. */
  hasDatabase?: boolean;
  /** Its job installs a browser, and has no other step that could be the reason. */
  hasBrowser?: boolean;
  /** Its job may have started a server of any kind by then. */
  hasServer?: boolean;
  /** Its job has logged in to a cloud by then. */
  hasCloud?: boolean;
  /** The name of its step, if the step has no other line. */
  title?: string;
  /** Why it is not on offer, in words that follow "it". */
  passedOver?: string;
}

const parseYaml = (text: string): unknown => parse(text.replace(/\r\n?/g, '\n'), { merge: true, logLevel: 'error' });

/** A file that does not parse says nothing. */
export function readYaml(files: ProjectFiles, ...names: string[]): Table {
  try {
    return tableAt(parseYaml(files.read(files.find(...names) ?? '')));
  } catch {
    return {};
  }
}

export function notesOnBrokenCi(files: ProjectFiles): string[] {
  return [...workflowsIn(files), ...ciFiles].flatMap((name) => {
    try {
      parseYaml(files.read(name));
      return [];
    } catch (error) {
      return `Took no checks from ${name}, which is not valid YAML: ${(error as Error).message.replace(/:?\n.*/s, '')}.`;
    }
  });
}

/** Work that is too slow for every turn, or that is no check. */
const sideJob = /e2e|end.to.end|integration|deploy|release|publish|bench|nightly|fuzz|\bdocs?\b|pages|autofix|docker/i;
const checksToo = /\bci\b|continuous|lint|\bchecks?\b|\bunit|\bbuild\b.*\btest|\btest\b.*\b(?:deploy|release|publish)/i;
const isSideJob = (name: string): boolean => sideJob.test(name) && !checksToo.test(name);

function runsOnChanges({ on }: Table): boolean {
  const events = typeof on === 'string' || Array.isArray(on) ? textsIn(on) : Object.keys(tableAt(on));
  const push = tableAt(on, 'push');
  const onlyTags = 'tags' in push && !('branches' in push);
  return events.some(
    (event) => /^(?:pull_request|merge_group|workflow_call)/.test(event) || (event === 'push' && !onlyTags),
  );
}

/** One line for each value of the matrix variables that it names. */
function inMatrix(line: Line, matrix: Table): Line[] {
  const [variable, key = ''] = /\$\{\{\s*matrix\.([\w-]+)\s*\}\}/.exec(`${line.text} ${line.folder}`) ?? [];
  const values = [...textsIn(matrix[key]), ...tablesIn(matrix.include).flatMap((row) => textsIn(row[key]))];
  if (!variable || values.length === 0) return [line];
  const rest = { ...matrix, [key]: [], include: tablesIn(matrix.include).map((row) => ({ ...row, [key]: [] })) };
  return [...new Set(values)].flatMap((value) =>
    inMatrix({ text: line.text.replaceAll(variable, value), folder: line.folder.replaceAll(variable, value) }, rest),
  );
}

const databaseImage =
  /postg|mysql|maria|mongo|mssql|cockroach|timescale|pgvector|redis|valkey|(?:elastic|open)search|clickhouse|cassandra|scylla|neo4j|couchdb|memcached|rabbitmq|kafka|supabase/i;
const namesDatabaseImage = (yaml: string): boolean =>
  (yaml.match(/\bimage:.*|^ *services: *\n(?: *- .*\n)+/gm) ?? []).some((line) => databaseImage.test(line));

/** A step that uses one of the repository's own actions stands for that action's steps. */
function stepsOf(holder: Table, files: ProjectFiles, depth = 0): Table[] {
  return tablesIn(holder.steps).flatMap((step): Table[] => {
    if (!String(step.uses).startsWith('./') || depth > 2) return [step];
    return stepsOf(
      tableAt(readYaml(files, `${step.uses}/action.yml`, `${step.uses}/action.yaml`).runs),
      files,
      depth + 1,
    );
  });
}

/** The one step that runs tests after the job has installed a browser. */
function browserUser(steps: Table[]): Table | undefined {
  const installs = /(?:playwright|puppeteer browsers) install|browser-actions\/setup-|setup-(?:chrome|gecko)driver/;
  const last = steps.findLastIndex(({ run, uses }) => installs.test(`${run} ${uses}`));
  const users = steps.slice(last + 1).filter(({ run }) => /test|e2e|spec|playwright|storybook/.test(String(run)));
  return last >= 0 && users.length === 1 && linesOf({ text: String(users[0]?.run), folder: '.' }).length === 1
    ? users[0]
    : undefined;
}

function githubLines(files: ProjectFiles, catalogs: Catalogs): CiLine[] {
  const folderOf = (holder: Table): unknown => tableAt(holder.defaults, 'run')['working-directory'];
  const composeFiles = files.paths().filter((path) => /compose[^/]*\.ya?ml$/.test(path));
  const workflows = workflowsIn(files)
    .map((path) => ({ path, workflow: readYaml(files, path) }))
    .filter(({ workflow }) => runsOnChanges(workflow));
  return workflows.flatMap(({ path, workflow }) =>
    Object.entries(tableAt(workflow.jobs)).flatMap(([name, value]) => {
      const job = tableAt(value);
      const starts = (step: Table): boolean =>
        databaseImage.test(
          `${step.uses} ${/\b(?:docker run|service|systemctl) .*|supabase (?:db )?start/.exec(String(step.run))}`,
        ) ||
        (/docker[ -]compose .*\b(?:up|run)\b|compose-action/.test(`${step.run} ${step.uses}`) &&
          namesDatabaseImage(files.read(...composeFiles)));
      const steps = stepsOf(job, files);
      const inBrowser = browserUser(tablesIn(job.steps));
      const hasService = namesDatabaseImage(stringify(job.services ?? {}));
      const variables = { ...tableAt(workflow.env), ...tableAt(job.env) };
      const filled = (text: string): string =>
        text.replace(/\$\{\{\s*env\.(\w+)\s*\}\}/g, (whole, key) => textsIn(variables[key])[0] ?? whole);
      const passedOver = [path, name].some(isSideJob)
        ? 'is in a job for end-to-end tests, releases or the like'
        : undefined;
      return (job['continue-on-error'] === true ? [] : steps).flatMap((step, at) => {
        const inputs = tableAt(step.with);
        const tool = catalogs.equivalentOf(String(step.uses).replace(/@.*/, '').toLowerCase());
        const text =
          tool && (inputs.args || inputs.command || inputs.globs)
            ? withInputs(tool, inputs)
            : (tool ?? commandOf(step));
        const folder = step['working-directory'] ?? inputs['working-directory'] ?? folderOf(job) ?? folderOf(workflow);
        if (typeof text !== 'string' || step['continue-on-error'] === true) return [];
        const line = { text: filled(text), folder: filled(String(folder ?? '.')) };
        const hasDatabase = hasService || steps.slice(0, at + 1).some(starts);
        const around = {
          hasDatabase,
          hasBrowser: step === inBrowser,
          hasServer: hasDatabase || mayHaveServer(job, steps.slice(0, at + 1), files),
          hasCloud: steps.slice(0, at).some(logsInToCloud),
          title: linesOf(line).length === 1 ? textsIn(step.name)[0] : undefined,
          passedOver,
        };
        return inMatrix(line, tableAt(job.strategy, 'matrix')).map((each) => ({ ...each, ...around }));
      });
    }),
  );
}

/** Some actions only wrap a command, to repeat it or to give it a display. */
const commandOf = ({ run, uses, with: inputs }: Table): unknown =>
  /retry|xvfb|headless/i.test(String(uses)) ? (tableAt(inputs).command ?? tableAt(inputs).run) : run;

/** An action's `args` take the place of the default ones, which stand in brackets. */
const withInputs = (tool: string, { command, args, globs }: Table): string =>
  [
    tool.replace(/ \[.*\]/, ''),
    ...textsIn([command, args]),
    ...textsIn(globs)
      .flatMap((each) => each.match(/\S+/g) ?? [])
      .map(quoted),
  ].join(' ');

/** The other CI services and lefthook all keep their commands under one of a few keys. */
function linesBelow(value: unknown, folder: string): Line[] {
  const own = tableAt(value);
  const here = textsIn(own.root ?? own.working_directory ?? own.workingDirectory).find((path) => /^[\w.]/.test(path));
  return Object.entries(own).flatMap(([key, inner]) => {
    const commands = /^(?:run|script|commands?)$/.test(key) ? textsIn(inner) : [];
    if (commands.length > 0) return { text: commands.join('\n'), folder: here ?? folder };
    return isSideJob(key) ? [] : linesBelow(inner, here ?? folder);
  });
}

/** A hook gets the staged files. As a check, it gets the whole folder. */
function lefthookLines(files: ProjectFiles): Line[] {
  const hooks = readYaml(files, 'lefthook.yml', 'lefthook.yaml', '.lefthook.yml', '.lefthook.yaml');
  return linesBelow([hooks['pre-commit'], hooks['pre-push']], '.').map(({ text, folder }) => ({
    text: text.replace(/"?\{(?:staged_files|push_files|all_files|files)\}"?/g, '.'),
    folder,
  }));
}

/** `pre-commit run` would let its hooks fix files, so each known tool is started by itself. */
function preCommitLines(files: ProjectFiles, catalogs: Catalogs): Line[] {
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

/** The lines that can run as they stand, relative to `files`. The other lines of CI are `unusable`. */
export function automationLines(
  files: ProjectFiles,
  catalogs: Catalogs,
): Record<'ci' | 'unusable' | 'hooks' | 'sessions', CiLine[]> {
  const single = (lines: CiLine[]): CiLine[] =>
    lines
      .flatMap((whole) =>
        linesOf({ text: whole.text.replace(/ \[(.*)\]$/, ' $1'), folder: resolveFrom('.', whole.folder) }).map(
          ({ text, folder }) => ({ ...whole, text: forPeople(text.trim()), folder }),
        ),
      )
      .flatMap(oneTaskEach)
      .map((line) => ({ ...line, passedOver: line.passedOver ?? obstacleTo(line, files) }));
  const usable = (lines: CiLine[]): CiLine[] => lines.filter(({ passedOver }) => !passedOver);
  const onGithub = githubLines(files, catalogs);
  const others = ciFiles.flatMap((name) => {
    // Beside GitHub's workflows, such a file may be long out of use, and cannot show that tests need no database.
    const hasDatabase = namesDatabaseImage(files.read(name)) || usable(onGithub).some((line) => line.hasDatabase);
    const hasServer = hasDatabase || /^ *services:/m.test(files.read(name));
    return linesBelow(readYaml(files, name), '.').map((line) => ({ ...line, hasDatabase, hasServer }));
  });
  const ci = single([...onGithub, ...others]);
  const hooks = [...lefthookLines(files), ...preCommitLines(files, catalogs)];
  return {
    ci: usable(ci),
    unusable: ci.filter(({ passedOver }) => passedOver),
    hooks: usable(single(hooks)),
    sessions: usable(single(catalogs.linesInSettings(files))),
  };
}

/** A quoted word is no shell code. A longer text may be handed to another shell. */
const quotedPattern = /(?<=[ =])(?<! -c )(?:'[^'\s]*'|"[^"\s]*")(?= |$)/g;

function obstacleTo(line: Line, files: ProjectFiles): string | undefined {
  if (!standsAlone(line)) return 'has variables';
  if (!files.find(line.folder) || /^(?:\.\.|\/)/.test(line.folder)) return 'runs in a folder that only CI has';
  if (/^~|\b(?:dlx|pnpx) |@latest\b|\b(?:npx|bunx|uvx) \S+@\d|npx (?:-y|--yes)/.test(line.text))
    return 'downloads its tool first';
  return /[|<>\n]/.test(line.text.replace(quotedPattern, '')) ? 'pipes or redirects its output' : undefined;
}

/** A workspace runner's tasks are judged one by one, and over all packages. */
function oneTaskEach(line: CiLine): CiLine[] {
  const [, runner, tasks, flags = ''] =
    /^(.*\b(?:turbo(?: run)?|nx (?:run-many|affected) (?:-t|--targets?)))[= ](\w[\w:-]*(?:[ ,]\w[\w:-]*)*)((?: -.*)?)$/.exec(
      line.text,
    ) ?? [];
  if (!runner || !tasks) return [line];
  return tasks.split(/[ ,]/).map((task) => ({
    ...line,
    text: `${runner.replace('nx affected', 'nx run-many')} ${task}${flags.replace(' --affected', '')}`,
  }));
}

/** Without what only colours a tool's report, turns it into annotations, saves or uploads it, and without cleaning first. */
const forPeople = (text: string): string =>
  text
    .replace(/(?: 2>&1)?(?: *\| *tee(?: -a)?| &?>>?) *[\w./-]+\.(?:txt|log|out)(?: 2>&1)?$| 2>&1$/, '')
    .replace(/ *\| *\S*cs2pr[^'"]*$/, '')
    .replace(/ (?:--(?:error-|output-)?format|--report(?:er)?|-f)[= ](?:github(?:-actions)?|checkstyle)(?= |$)/g, '')
    .replace(/ --(?:shepherd|ansi|colors?(?:=always)?)(?= |$)/g, '')
    .replace(/(?<=\b(?:mvn|gradle)w?(?: -\S+)*) clean(?= .*\b(?<![-=])[a-z])/, '')
    .replace(/ --$/, '');
