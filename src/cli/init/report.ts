import type { LoadedConfig } from '../../config/load.ts';
import type { DetectedProject } from '../../ecosystems/detection.ts';
import type { Host } from '../../hosts/host.ts';
import type { HookRun } from '../../install/fire-hook.ts';
import { copyFolder, installedCopy } from '../../install/installed-copy.ts';
import { nextSteps } from '../../install/next-steps.ts';
import { findRepository } from '../../platform/repository.ts';
import { colors, columns, duration, escapeControls, print, printError } from '../../render/terminal.ts';
import { shortPath } from '../install/show-plan.ts';
import type { Written } from './write-files.ts';

function section(title: string, rows: string[][]): void {
  if (rows.length > 0) print(`${colors.bold(title)}\n${columns(rows, '  ')}\n`);
}

const maxShownCommands = 6;

/** `found` is absent when the project had a config already. */
export function printConfig({ config }: LoadedConfig, found?: DetectedProject): void {
  const { labels = [], notes = [] } = found ?? {};
  const checks = config.checks.flatMap(({ name, run, exists, isolated, offline, drift }) => {
    const runs = found?.checks.find((check) => check.name === name)?.runs ?? [];
    const more = runs.length > maxShownCommands ? [`and ${runs.length - maxShownCommands} more`] : [];
    const shown = runs.every((command) => run?.includes(command.split(' ')[0] ?? ''))
      ? []
      : runs.slice(0, maxShownCommands);
    const inCopy = isolated ? [drift ? 'in a copy, and fails if it would change a file' : 'in a copy'] : [];
    return [
      [name, run ?? `${exists} exists`].map(escapeControls),
      ...[
        ...shown.map((command) => `runs ${command}`),
        ...more,
        ...inCopy,
        ...(offline ? [offline === true ? 'offline' : 'offline, if possible'] : []),
      ].map((line) => ['', colors.dim(`  ${escapeControls(line)}`)]),
    ];
  });
  section(`Checks${labels.length > 0 ? ` (${labels.join(', ')})` : ''}`, checks.length > 0 ? checks : [['none']]);
  section(
    'After each edit',
    config.edit.map(({ format, check }) => [escapeControls(format ?? check ?? '')]),
  );
  section(
    'Notes',
    notes.map((note) => [escapeControls(note)]),
  );
}

export function printFiles({ project }: LoadedConfig, { plan, created, workflow, edited }: Written): void {
  const row = (file: string, changed: boolean, more = '') => [
    escapeControls(shortPath(file, plan.target.root)),
    changed ? colors.green('written') : 'unchanged',
    more,
  ];
  const own = (file?: string) => (file ? [row(file, created.includes(file))] : []);
  const { source, version } = installedCopy(plan.target);
  const launcher = source === 'vendored' ? `the launcher and a copy of turngate ${version}` : 'the launcher';
  const launcherChanged = plan.changes.some(({ isSettings }) => !isSettings);
  section('Files', [
    ...own(project.file),
    ...(plan.hosts.length > 0 ? [row(copyFolder(plan.target), launcherChanged, launcher)] : []),
    ...plan.hosts.map(({ host, file, changed }) => row(file, changed, `hooks for ${host.title}`)),
    ...own(workflow),
    ...edited.map((file) => row(file, true, 'now ignores .turngate/')),
  ]);
}

/** Returns whether every hook answered. */
export function printHookRuns(results: { host: Host; runs: HookRun[] }[]): boolean {
  const verdict = ({ event, failure, ms }: HookRun) =>
    failure ? colors.red(`${event} failed`) : `${event} ${colors.green('answered')} in ${duration(ms)}`;
  const fired = results.filter(({ runs }) => runs.length > 0);
  section(
    'Fired once, as the host would',
    fired.map(({ host, runs }) => [host.title, runs.map(verdict).join(', ')]),
  );
  const failed = results.flatMap(({ runs }) => runs).filter(({ failure }) => failure);
  for (const { command, failure, stderr } of failed) {
    printError(
      escapeControls(`turngate: \`${command}\` failed: ${failure}. Try \`turngate doctor\`.\n${stderr}`.trim()),
    );
  }
  return failed.length === 0;
}

export function printNextSteps({ config, project }: LoadedConfig, written: Written, hasRun: boolean): void {
  const { plan, created, workflow, edited, todo } = written;
  const { root } = plan.target;
  const own = [project.file, workflow].flatMap((file) => (file && created.includes(file) ? shortPath(file, root) : []));

  const steps = [
    ...(config.checks.length === 0 ? ['Add your checks to turngate.jsonc, then run `turngate install`.'] : []),
    ...todo,
    ...(findRepository(root)
      ? []
      : ['Run `git init`: without git, every turn runs every check and reports old failures.']),
    ...(config.checks.length > 0 && created.length > 0 && !hasRun
      ? ['Run `turngate check` to see where the project stands.']
      : []),
    ...nextSteps(plan, [...own, ...edited.map((file) => shortPath(file, root))]),
  ];
  if (steps.length === 0) print(plan.problems.length > 0 ? 'Nothing was changed.' : 'turngate is set up here already.');
  else print(`${colors.bold('Still to do')}\n${steps.map((step) => `  - ${escapeControls(step)}`).join('\n')}`);
}
