import { loadConfig } from '../../config/load.ts';
import { describeProblems } from '../../config/problem.ts';
import { type DetectedProject, detectProject } from '../../ecosystems/detection.ts';
import { UnreadableProject } from '../../ecosystems/project-files.ts';
import { type TuningSite, tuneChecks } from '../../ecosystems/tuning/index.ts';
import { readSite } from '../../ecosystems/tuning/site.ts';
import { whyNotOffline } from '../../exec/offline.ts';
import { defaultHosts, detectHosts } from '../../install/detect-hosts.ts';
import { installedCopy } from '../../install/installed-copy.ts';
import { wiredHosts } from '../../install/wired-hosts.ts';
import { escapeControls, hasPerson, print } from '../../render/terminal.ts';
import { ignoredFiles } from '../../snapshots/ignored-files.ts';
import { type Command, UsageError } from '../command.ts';
import { rootToSetUp } from '../init/project-root.ts';
import { ask, wantsFirstRun } from '../init/questions.ts';
import { printConfig, printFiles, printHookRuns, printNextSteps } from '../init/report.ts';
import { tryHooks } from '../init/try-hooks.ts';
import { updateConfig } from '../init/update.ts';
import { updatedChecks } from '../init/updated-checks.ts';
import { writeFiles } from '../init/write-files.ts';
import { fallbackHosts, hostFromWord, hostList } from '../install/host-words.ts';
import { reportProblems } from '../install/show-plan.ts';

const CANCELLED = 130;

async function readProject(root: string): Promise<DetectedProject> {
  try {
    return await detectProject(root, process.env, !(await whyNotOffline()));
  } catch (error) {
    throw error instanceof UnreadableProject ? new UsageError(error.message) : error;
  }
}

export default {
  summary: 'Find the checks of this project, write turngate.jsonc and install the hooks',
  details: `Keeps a config or workflow that is there already. Asks on a terminal; without one it takes the defaults.\nHosts: ${hostList}. Without --host: those that are found, or else cursor.`,
  options: {
    host: { value: 'host', multiple: true, help: 'Install the hooks for this host; may be given more than once' },
    yes: { short: 'y', help: 'Ask nothing, and take the defaults' },
    update: { help: 'Show what would now be written differently in an existing config, and ask before writing it' },
    ci: { help: 'Also write a GitHub workflow that runs the same checks' },
  },
  examples: ['turngate init', 'turngate init --yes --host cursor --host claude-code --ci', 'turngate init --update'],
  async run({ has, values }) {
    const named = [...new Set(values('host').map(hostFromWord))];
    const root = rootToSetUp();
    const site = { scope: 'project', root } as const;
    const existing = loadConfig(root);
    if (existing.problems.length > 0) throw new UsageError(describeProblems(existing.problems));
    const found = await readProject(root);
    const readForTuning = async (): Promise<TuningSite> => ({
      ...(await readSite(root, process.env, [...existing.config.checks, ...found.checks])),
      ignored: (paths) => ignoredFiles(root, paths),
    });
    if (has('update') && existing.project.file) {
      const checks = await updatedChecks(existing.project.value, found.checks, await readForTuning());
      const isUpToDate = await updateConfig(root, existing, { ...found, checks }, has('yes'));
      // The hook entries follow the config, so they are written only with it.
      if (!isUpToDate || loadConfig(root).project.text === existing.project.text) return 0;
    }
    const project = existing.project.file
      ? found
      : { ...found, checks: await tuneChecks(found.checks, await readForTuning()) };

    const hosts = [named, defaultHosts(site)].find((list) => list.length > 0) ?? fallbackHosts;
    const choices = existing.project.file ? undefined : { ...project, guard: true };
    const offered = named.length === 0 && wiredHosts(site).length === 0 ? detectHosts(root) : undefined;
    const answers = has('yes') || !hasPerson() ? { choices, hosts } : await ask({ choices, hosts }, offered);
    if (!answers) return CANCELLED;

    if (root !== process.cwd()) print(escapeControls(`Setting up ${root}\n`));
    const written = await writeFiles(root, project, answers, has('ci'));
    const loaded = loadConfig(root);
    printConfig(loaded, choices && project);
    printFiles(loaded, written);
    // The launcher answers even when turngate is not installed, so trying it then would prove nothing.
    const startable = installedCopy(site).source === 'none' ? [] : written.plan.hosts;
    const answered = printHookRuns(startable.map(({ host }) => ({ host, runs: tryHooks(host, root) })));
    const isOffered = choices && loaded.config.checks.length > 0 && !has('yes') && hasPerson();
    const runs = isOffered === true && (await wantsFirstRun());
    if (runs) await (await import('../init/first-run.ts')).runOnce();
    printNextSteps(loaded, written, runs);
    return reportProblems(written.plan) || (answered ? 0 : 1);
  },
} satisfies Command;
