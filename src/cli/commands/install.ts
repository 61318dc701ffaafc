import { realpathSync } from 'node:fs';
import { findRoot } from '../../config/locate.ts';
import { planConfigMigration } from '../../config/migrate.ts';
import { describeProblems } from '../../config/problem.ts';
import { defaultHosts } from '../../install/detect-hosts.ts';
import { copyFolder, installedCopy } from '../../install/installed-copy.ts';
import { nextSteps } from '../../install/next-steps.ts';
import { applyPlan, type Plan, planInstall } from '../../install/plan.ts';
import { homeFolder } from '../../platform/folders.ts';
import { colors, columns, escapeControls, print } from '../../render/terminal.ts';
import { type Command, type Invocation, UsageError } from '../command.ts';
import { hostFromWord, hostList } from '../install/host-words.ts';
import { printDryRun, reportProblems, shortPath } from '../install/show-plan.ts';

/** True for the one switch, false for the other, undefined for neither. */
function either({ has }: Invocation, yes: string, no: string): boolean | undefined {
  if (has(yes) && has(no)) throw new UsageError(`Give --${yes} or --${no}, not both.`);
  return has(yes) || (has(no) ? false : undefined);
}

function printResult(plan: Plan): void {
  const { target, hosts, changes, conversions } = plan;
  for (const { file } of conversions) print(`Converted ${escapeControls(shortPath(file, target.root))} to UTF-8.`);
  if (hosts.length === 0) return;
  const rows = hosts.map(({ host, file, events, failClosed, changed }) => [
    host.title,
    escapeControls(shortPath(file, target.root)),
    changed ? colors.green(events.length > 0 ? 'wired' : 'cleared') : 'unchanged',
    events.length > 0 ? `${events.join(', ')}${failClosed ? ' (fail-closed)' : ''}` : 'the config needs no event',
  ]);
  const { source, version } = installedCopy(target);
  rows.push([
    'Launcher',
    escapeControls(`${shortPath(copyFolder(target), target.root)}/`),
    changes.some(({ isSettings }) => !isSettings) ? colors.green('written') : 'unchanged',
    source === 'vendored' ? `with a copy of turngate ${version}` : 'starts the package in node_modules',
  ]);
  print(columns(rows));
  const steps = nextSteps(plan);
  if (steps.length > 0)
    print(`\n${colors.bold('Still to do:')}\n${steps.map((step) => `  - ${escapeControls(step)}`).join('\n')}`);
}

export default {
  summary: "Put turngate's hooks into the hosts' settings",
  words: '[<host>...]',
  details: `Wires only the events that the config needs, so run it again when the config has grown.\nHosts: ${hostList}. Without any: those that are wired already, or else those found.`,
  options: {
    user: { help: 'Use your own settings, for every folder that you open' },
    'fail-closed': { help: 'Deny a tool call that cannot be judged' },
    'fail-open': { help: 'Let such a call pass (the default; with neither, the mode stays as it is)' },
    vendor: { help: 'Put a copy of turngate in .turngate/ (the default unless it is a dependency)' },
    'no-vendor': { help: 'Remove that copy, and start the package in node_modules' },
    'dry-run': { help: 'Show the changes and write nothing' },
  },
  examples: ['turngate install claude-code codex', 'turngate install cursor --user --dry-run'],
  run(invocation) {
    const named = [...new Set(invocation.words.map(hostFromWord))];
    const failClosed = either(invocation, 'fail-closed', 'fail-open');
    const vendor = either(invocation, 'vendor', 'no-vendor');
    const { root } = findRoot(realpathSync.native(process.cwd()));
    const scope = invocation.has('user') ? 'user' : 'project';
    const { loaded, conversions } = planConfigMigration(root, scope === 'project');
    const problems = scope === 'user' ? loaded.personal.problems : loaded.problems;
    if (problems.length > 0) throw new UsageError(describeProblems(problems));
    if (scope === 'user' && vendor === false)
      throw new UsageError("--user needs its own copy: your hooks must not run code from a project's node_modules.");
    if (scope === 'project' && root === realpathSync.native(homeFolder()))
      throw new UsageError('This is your home folder. Run it in a project, or add --user to cover every folder.');
    const hosts = named.length > 0 ? named : defaultHosts({ scope, root });
    const noHost = new UsageError(`No host was found here. Name one or more: ${hostList}.`);
    // A config is converted even without a host, since `turngate check` needs it too.
    if (hosts.length + conversions.length === 0) throw noHost;

    const plan = planInstall({ scope, root, hosts, loaded, conversions, failClosed, vendor });
    if (invocation.has('dry-run')) printDryRun(plan);
    else {
      applyPlan(plan);
      printResult(plan);
    }
    // A project's files are the team's, so --user only points at one that needs converting.
    if (scope === 'user' && loaded.project.problems.length > 0)
      print(
        `\nThis project's config does not load, and --user leaves it as it is:\n${escapeControls(describeProblems(loaded.project.problems))}`,
      );
    if (hosts.length === 0) throw noHost;
    return reportProblems(plan);
  },
} satisfies Command;
