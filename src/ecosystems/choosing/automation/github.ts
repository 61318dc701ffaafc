/** The steps of GitHub's workflows, which Gitea and Forgejo read too. */
import { posix } from 'node:path';
import { stringify } from 'yaml';
import { quoted } from '../../../platform/text.ts';
import { type ProjectFiles, workflowsIn } from '../../project-files.ts';
import { type Table, tableAt, tablesIn, textsIn } from '../../tables.ts';
import type { Catalogs } from '../catalog.ts';
import { judges, roleNamed } from '../roles.ts';
import { linesOf } from '../shell-lines.ts';
import {
  asksForOtherFiles,
  inCheckout,
  inMatrix,
  inputsFor,
  withContext,
  withoutFlagsOfCi,
  withVariables,
} from './expressions.ts';
import { type CiLine, comparedPaths, isSideJob } from './jobs.ts';
import { manifestsFor } from './pre-commit.ts';
import {
  browserUser,
  getsSecret,
  logsInToCloud,
  mayHaveBrowser,
  mayHaveServer,
  namesDatabaseImage,
  startsDatabase,
} from './services.ts';
import { exportedBy, withoutMadePaths } from './test-variables.ts';
import { readYaml } from './yaml-files.ts';

interface Job {
  /** The workflow's file, and the job's key. */
  names: string[];
  workflow: Table;
  job: Table;
  matrix: Table;
}

const maxDepth = 3;

/** One side of a condition's `||`, which a push or a pull request on Linux does not meet. */
const elsewhere =
  /^false$|event_name == '(?:schedule|workflow_dispatch|release)'|(?<![!\w])(?:failure|cancelled)\(\)|(?<!!)startsWith\(github\.ref, *'refs\/tags(?!.*== *false)|\.(?:os|platform) (?:== '(?:windows|macos)|!= '(?:linux|ubuntu))|(?<!!)(?:startsWith|contains)\(matrix\.(?:os|platform), *'(?:windows|macos)/i;

/** A negated group may turn any of its parts around. */
const runsElsewhere = ({ if: condition = '' }: Table, files?: ProjectFiles): boolean =>
  !/! *\(/.test(String(condition)) &&
  String(condition)
    .replace(/! +/g, '!')
    .split('||')
    .every((side) => elsewhere.test(side) || (files && asksForOtherFiles(side, files)));

/** A step may be let off only so that a report follows, and a later one fails the job in its place. */
function mayFail(holder: Table, later: Table[] = []): boolean {
  const failsForIt = (step: Table): boolean =>
    JSON.stringify(step).includes(`steps.${holder.id}.outcome`) &&
    /\bexit +[1-9$"]|setFailed|^(?:false$|test |\[)/m.test(`${step.run ?? tableAt(step.with).script}`);
  return holder['continue-on-error'] === true && !later.some(failsForIt);
}

function eventsOf({ on }: Table): string[] {
  const events = typeof on === 'string' || Array.isArray(on) ? textsIn(on) : Object.keys(tableAt(on));
  const push = tableAt(on, 'push');
  return 'tags' in push && !('branches' in push || 'branches-ignore' in push)
    ? events.filter((event) => event !== 'push')
    : events;
}

/** A job that calls one of the repository's own workflows stands for that workflow's jobs. */
function jobsOf(path: string, files: ProjectFiles, caller: Partial<Job> = {}, depth = 0): Job[] {
  const declared = readYaml(files, path);
  const inputs = inputsFor(tableAt(declared.on, 'workflow_call').inputs, caller.job?.with);
  const workflow = withContext(declared, 'inputs', inputs);
  return Object.entries(tableAt(workflow.jobs)).flatMap(([key, value]): Job[] => {
    const job = tableAt(value);
    const matrix = { ...caller.matrix, ...tableAt(job.strategy, 'matrix') };
    const own = { names: [path, key], workflow, job, matrix };
    if (mayFail(job) || runsElsewhere(job)) return [];
    const callsOwn = String(job.uses).startsWith('./') && depth < maxDepth;
    return callsOwn ? jobsOf(String(job.uses).slice(2), files, own, depth + 1) : [own];
  });
}

/** The jobs that run on a push or a pull request. A reusable workflow that none of them calls may be called from elsewhere. */
function jobsOnChanges(files: ProjectFiles): Job[] {
  const startedBy = (event: RegExp): string[] =>
    workflowsIn(files).filter((path) => eventsOf(readYaml(files, path)).some((each) => event.test(each)));
  const jobs = startedBy(/^(?:pull_request|merge_group|push)/).flatMap((path) => jobsOf(path, files));
  const uncalled = startedBy(/^workflow_call/).filter((path) => !jobs.some(({ names }) => names[0] === path));
  return [...jobs, ...uncalled.flatMap((path) => jobsOf(path, files))];
}

/** A step that uses one of the repository's own actions stands for that action's steps. */
function stepsOf(holder: Table, files: ProjectFiles, depth = 0): Table[] {
  // Of another repository's workflow, only the commands that it is given can be seen.
  if (holder.uses)
    return Object.entries(tableAt(holder.with)).flatMap(([name, run]) =>
      namesCommand.test(name) ? { name, run: asCommand(run, files) } : [],
    );
  return tablesIn(holder.steps).flatMap((step): Table[] => {
    if (!String(step.uses).startsWith('./') || depth >= maxDepth) return [step];
    const action = readYaml(files, `${step.uses}/action.yml`, `${step.uses}/action.yaml`);
    const runs = withContext(tableAt(action.runs), 'inputs', inputsFor(action.inputs, step.with));
    const placed = withContext(runs, 'github', {
      action_path: `\${{ github.workspace }}/${posix.join(String(step.uses), '.')}`,
    });
    // What the call is given holds for each of them.
    return stepsOf(placed, files, depth + 1).map((inner) => ({
      'continue-on-error': step['continue-on-error'],
      if: step.if,
      // The job's default folder does not hold inside an action.
      'working-directory': inner.run ? '.' : undefined,
      ...inner,
      env: { ...tableAt(step.env), ...tableAt(inner.env) },
    }));
  });
}

const namesCommand = /(?:^|[-_])(?:command|cmd|script|run)s?$/i;

/** Such an input may be just the name of a package's script. A check gets the project's own package manager in the end. */
function asCommand(given: unknown, files: ProjectFiles): unknown {
  const { scripts } = readYaml(files, ...manifestsFor({ ecosystem: 'node' }));
  return Object.hasOwn(tableAt(scripts), String(given)) ? `npm run ${given}` : given;
}

const nameOfAction = (uses: string): string => uses.replace(/@.*/, '').toLowerCase();

/** Most actions are named after the tool that they run, whoever publishes them. */
function equivalentOf(uses: string, catalogs: Catalogs): string | undefined {
  const name = nameOfAction(uses);
  const tool = posix.basename(name).replace(/^(?:gh-)?actions?-|(?:-gh|-github)?-action$/, '');
  return catalogs.equivalentOf(name) ?? (/setup|install/.test(name) ? undefined : catalogs.equivalentOf(tool));
}

/** What a step runs. Some actions only wrap a command, to repeat it or to give it a display. */
function commandOf({ run, uses, with: given }: Table, catalogs: Catalogs): string | undefined {
  const inputs = tableAt(given);
  if (/\/lint-action@/.test(String(uses))) return lintersSwitchedOn(inputs);
  const tool = equivalentOf(String(uses), catalogs);
  if (tool) return inputs['install-only'] ? undefined : withInputs(tool, inputs);
  return textsIn(/retry|xvfb|headless/i.test(String(uses)) ? (inputs.command ?? inputs.run) : run)[0];
}

const usualLinters = ['black --check .', 'flake8', 'mypy .', 'eslint .', 'prettier --check .', 'tsc --noEmit'];

/** For an action with an input for each linter, and others for its folder and arguments. */
const lintersSwitchedOn = (inputs: Table): string =>
  usualLinters
    .flatMap((command) => {
      const input = (suffix: string): string => String(inputs[command.split(' ')[0] + suffix] ?? '');
      const words = `${command} ${input('_args')}`.replace(/ --check(?=.* --check)/, '').trim();
      return input('') === 'true' ? `(cd ${input('_dir') || '.'} && ${words})` : [];
    })
    .join('\n');

/** Plain commands read the same in PowerShell, up to the first line that may change what they do. */
function asShellCode(text: string, shell: string, isForWindows: boolean): string {
  if (/^(?:python|node|ruby|perl|Rscript)/.test(shell)) return '';
  if (!/^(?:pwsh|powershell|cmd)/.test(shell)) return text.replace(/\s*\\\r?\n\s*/g, ' ');
  const plain = text
    .replace(/\s*`\r?\n\s*/g, ' ')
    .replace(/(?<=[\w.])\\(?=[\w.])/g, '/')
    .replace(/^(?:#.*|Write-\w+ .*|if \(\$LASTEXITCODE.*\}|\$ErrorActionPreference.*)$/gm, '')
    .replace(/^.*(?:\$(?!\{\{)|[%\\`]|\b[A-Z][a-z]+-[A-Z])[\s\S]*/m, '')
    .trim();
  return isForWindows && plain !== text.trim() ? '' : plain;
}

/** An action's `args` take the place of the default ones, which stand in brackets. Its `src` takes that of the root. */
function withInputs(tool: string, inputs: Table): string {
  const [, start = tool, usual = ''] = /^(.*) \[(.*)\]$/.exec(tool) ?? [];
  const texts = (...names: string[]): string[] => textsIn(names.map((name) => inputs[name]));
  const globs = texts('globs').flatMap((each) => each.match(/\S+/g) ?? []);
  const argumentInputs = Object.keys(inputs).filter((name) =>
    /^(?:extra[-_])?arg(?:ument)?s$|(?:lint|clippy)_flags$|^(?:prettier_options|configuration)$/.test(name),
  );
  const args = [...texts('command', ...argumentInputs), ...globs.map(quoted)];
  const namesPath = inputs.src || /(?:^| )\.(?: |$)/.test(texts('options').join());
  const keepsUsual = usual === '.' ? !namesPath && (args.length === 0 || 'configuration' in inputs) : args.length === 0;
  return [start, ...texts('options'), keepsUsual ? usual : '', ...args, ...texts('src')].filter(Boolean).join(' ');
}

/** A workflow that deploys often checks first. Integration tests that need nothing are like any others. */
function isAside({ names, workflow }: Job, isBare: boolean): boolean {
  const [path = '', key = ''] = names.map((name) => (isBare ? name.replace(/integration/gi, '') : name));
  // What a pull request has to pass ships nothing yet.
  const isGate =
    eventsOf(workflow).includes('pull_request') && /(?<![a-z])gate|validat|verif|quality|readiness/i.test(key);
  // A job that only tests is the same in any workflow, unless that says what kind of tests they are.
  const shipping =
    isBare && /^tests?$/.test(key) ? /deploy|release|publish|docker|pages/gi : /deploy|release|publish/gi;
  return isSideJob(isGate ? key.replace(/release|publish|pages/gi, '') : key) || isSideJob(path.replace(shipping, ''));
}

const namesDeployment = (key: string): boolean =>
  /deploy/i.test(key) &&
  !/pre.?deploy|check|test|lint|valid|verif|gate|should|detect|prepar|plan|config|dry/i.test(key);

/** Whether a job waits for one that deploys, by itself or through others. */
function needsDeployment({ job, workflow }: Job): boolean {
  const needed = new Set(textsIn(job.needs));
  for (const key of needed) for (const each of textsIn(tableAt(workflow.jobs, key).needs)) needed.add(each);
  return [...needed].some(namesDeployment);
}

const deployCommand =
  /^(?!.*(?:#|echo |--dry-run)).*(?:\b(?:wrangler|vercel|netlify|firebase|fly(?:ctl)?|gcloud|serverless|sls|cdk|sam|kamal)\b(?: [\w-]+)*? deploy|\brun deploy|(?<=^ *(?:(?:ba)?sh )?[\w./-]*)\/deploy\.sh)(?: |$)/m;
const deploys = ({ run, uses }: Table): boolean =>
  deployCommand.test(String(run)) || /deploy(?!-?key|ment)/i.test(String(uses));

function linesOfJob(found: Job, files: ProjectFiles, catalogs: Catalogs): CiLine[] {
  const { names, workflow, matrix } = found;
  const variables = { ...tableAt(workflow.env), ...tableAt(found.job.env) };
  const job = withContext(found.job, 'env', variables);
  const steps = stepsOf(job, files);
  const inBrowser = browserUser(steps);
  const hasService = namesDatabaseImage(stringify(job.services ?? {}));
  const checkout = steps.find(
    ({ uses, with: inputs }) => /^actions\/checkout/.test(String(uses)) && !tableAt(inputs).repository,
  );
  const [top = '.'] = textsIn(tableAt(checkout?.with).path);
  const savesChanges = /\bgit (?:commit|push)\b|auto-?commit|add-and-commit|create-pull-request/.test(
    JSON.stringify(steps),
  );
  const folderOf = (holder: Table): unknown => tableAt(holder.defaults, 'run')['working-directory'];
  const comparisons = steps.map((step) => {
    const folder = String(step['working-directory'] ?? folderOf(job) ?? folderOf(workflow) ?? '.');
    const paths = savesChanges || mayFail(step) ? undefined : comparedPaths(String(step.run));
    return paths?.map((path) => posix.join(inCheckout({ text: '', folder }, top).folder, path));
  });
  const deployedAt = needsDeployment(found) ? -1 : [...steps.map(deploys), true].indexOf(true);
  const isOnWindows = /windows/i.test(String(job['runs-on']));
  return steps.flatMap((step, at) => {
    const shell = step.uses ? '' : String(step.shell ?? tableAt(job.defaults, 'run').shell);
    const text = asShellCode(commandOf(step, catalogs) ?? '', shell, isOnWindows);
    if (!text || mayFail(step, steps.slice(at + 1)) || runsElsewhere(step, top === '.' ? files : undefined)) return [];
    const inputs = tableAt(step.with);
    const folder =
      step['working-directory'] ??
      inputs['working-directory'] ??
      inputs.workdir ??
      (step.uses ? undefined : (folderOf(job) ?? folderOf(workflow)));
    const soFar = steps.slice(0, at + 1);
    const given = { ...variables, ...exportedBy(soFar), ...tableAt(step.env) };
    const line = withVariables(inCheckout({ text, folder: String(folder ?? '.') }, top), given);
    const hasDatabase = hasService || soFar.some((each) => startsDatabase(each, files));
    const hasServer = hasDatabase || mayHaveServer(job, soFar, files);
    const hasCloud = soFar.some(logsInToCloud);
    const getsMore = hasServer || hasCloud || mayHaveBrowser(job, soFar);
    const isBare = !getsMore && !job.uses && !getsSecret(variables, soFar);
    const around = {
      job: names.join(' '),
      hasDatabase,
      variables: withoutMadePaths(given, steps.slice(0, at)),
      hasBrowser: step === inBrowser,
      hasServer,
      hasCloud,
      isBare,
      isOnWindows,
      savesChanges,
      compared: comparisons.slice(at).find(Boolean),
      title: linesOf(line).length === 1 ? textsIn(step.name)[0] : undefined,
      isAside: isAside(found, isBare),
      passedOver: at > deployedAt ? 'follows a deployment' : undefined,
    };
    return inMatrix(line, matrix, given, files).map((each) => ({
      ...each,
      text: withoutFlagsOfCi(each.text),
      ...around,
    }));
  });
}

/** Any workflow of another repository may, and an action that is named after a checker or its work. */
const mayCheck =
  /\.ya?ml$|\/.*(?:lint|format|fmt|style|doctor|spell|(?:type|shell)check|vulture|phpstan|psalm|qodana|semver-checks|(?:\b|py)test\b|\b(?:buf|vale|dagger|taplo)\b)|^(?:devcontainers\/ci|withastro\/action)$/;
const doesElse =
  /^lint-action$|setup|install|commit|title|pull-request|link|report|result|summary|version|(?:docker|image|container|release|publish|deploy|pages|secur|licen[sc]e|codeql|scan|depend|merge|label|notif|slack|jira|milestone|project|clean|stale).*\.ya?ml$/;

/** Code that only the workflow has: a search of the sources that must find nothing, or a check in another language. */
const isInlineCheck = ({ name, run, shell }: Table): boolean =>
  /^(?:python|node|ruby|perl)/.test(String(shell))
    ? judges({ role: roleNamed(String(name).toLowerCase()) })
    : /^\s*(?:if |! |\w+="?\$\()(?:! )?(?:git grep|grep -\w*[rR]|rg )/m.test(String(run)) &&
      /\bexit 1|^\s*! /m.test(String(run));

/** One with such a name may run any of the project's checks. */
const powerShellFile = /(?<![\w./\\-])(?:[\w./\\-]*[/\\])?(?:build|ci|quality)\.ps1\b/gi;

/** What seems to check the code, and has no command that could be taken: others' actions, inline code, PowerShell files. */
export function unknownCheckingActions(files: ProjectFiles, catalogs: Catalogs): string[] {
  const isUnknown = (name: string): boolean =>
    mayCheck.test(name) && !doesElse.test(posix.basename(name)) && !equivalentOf(name, catalogs);
  const names = jobsOnChanges(files)
    .filter((job) => !isAside(job, false))
    .flatMap(({ job }) => [job, ...stepsOf(job, files)])
    .filter((holder) => !mayFail(holder) && !runsElsewhere(holder))
    .flatMap((holder) =>
      holder.name && !/secret/i.test(String(holder.name)) && isInlineCheck(holder)
        ? `the step "${holder.name}"`
        : [
            ...textsIn(holder.uses).map(nameOfAction).filter(isUnknown),
            ...(String(holder.run).match(powerShellFile) ?? []),
          ],
    );
  return [...new Set(names)];
}

const alreadyRead = new WeakMap<ProjectFiles, CiLine[]>();

export function githubLines(files: ProjectFiles, catalogs: Catalogs): CiLine[] {
  const lines = alreadyRead.get(files) ?? jobsOnChanges(files).flatMap((job) => linesOfJob(job, files, catalogs));
  alreadyRead.set(files, lines);
  return lines;
}
