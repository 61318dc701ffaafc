/** The steps of GitHub's workflows, which Gitea and Forgejo read too. */
import { stringify } from 'yaml';
import { type ProjectFiles, workflowsIn } from '../../project-files.ts';
import { quoted } from '../../scripts.ts';
import { type Table, tableAt, tablesIn, textsIn } from '../../tables.ts';
import type { Catalogs } from '../catalog.ts';
import { type Line, linesOf } from '../shell-lines.ts';
import { type CiLine, isSideJob } from './jobs.ts';
import { browserUser, logsInToCloud, mayHaveServer, namesDatabaseImage, startsDatabase } from './services.ts';
import { readYaml } from './yaml-files.ts';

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

export function githubLines(files: ProjectFiles, catalogs: Catalogs): CiLine[] {
  const folderOf = (holder: Table): unknown => tableAt(holder.defaults, 'run')['working-directory'];
  const workflows = workflowsIn(files)
    .map((path) => ({ path, workflow: readYaml(files, path) }))
    .filter(({ workflow }) => runsOnChanges(workflow));
  return workflows.flatMap(({ path, workflow }) =>
    Object.entries(tableAt(workflow.jobs)).flatMap(([name, value]) => {
      const job = tableAt(value);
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
        const hasDatabase = hasService || steps.slice(0, at + 1).some((each) => startsDatabase(each, files));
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
