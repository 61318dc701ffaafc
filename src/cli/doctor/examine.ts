/** Every cause of a silent hook that can be found without running a line. */
import { describeProblems } from '../../config/problem.ts';
import { hosts } from '../../hosts/index.ts';
import { timeoutSecondsOf } from '../../hosts/settings-entries.ts';
import { detectHosts } from '../../install/detect-hosts.ts';
import { inspectWiring, installCommand, type Wiring } from '../../install/inspect.ts';
import { activeNap } from '../../state/nap.ts';
import { isTrusted } from '../../state/trust.ts';
import type { CurrentProject } from '../current-project.ts';
import { commandFindings } from './command-findings.ts';
import { copyFindings, nodeFindings } from './copy-findings.ts';
import type { Finding } from './finding.ts';
import { lineFindings } from './line-findings.ts';

/** The user's lines were not made for this project, and may not suit it. */
function userLineFindings(wiring: Wiring, wired: Wiring[], { root, project, config }: CurrentProject): Finding[] {
  const { host, entries } = wiring;
  const where = { host: host.id, scope: 'user' } as const;
  if (wired.some((other) => other.host === host && other.site.scope === 'project')) {
    const problem =
      "Both your settings and the project's have lines. Each event is handled once, but starts two processes.";
    return [
      {
        ...where,
        cause: 'double-wiring',
        problem,
        fix: `If you need yours in no other project, run \`turngate uninstall ${host.id} --user\`.`,
        minor: true,
      },
    ];
  }
  const findings: Finding[] = [];
  if (project.file && !isTrusted(root, project))
    findings.push({
      ...where,
      cause: 'not-trusted',
      problem: "This project's config is not trusted, or has changed since it was, so none of its commands run.",
      fix: 'Run `turngate trust`.',
    });
  const stop = entries.find(({ eventName }) => eventName === host.eventNames.stop);
  const seconds = stop && timeoutSecondsOf(host.settings, stop, 'stop');
  if (seconds && project.value.stop?.timeout && seconds < config.stop.timeout)
    findings.push({
      ...where,
      cause: 'host-limit',
      problem: `The host ends ${stop.eventName} after ${seconds} s, and this project's stop.timeout is ${config.stop.timeout} s.`,
      fix: `Run \`turngate install ${host.id}\` here, or raise stop.timeout in your personal config and run \`${installCommand(wiring)}\`.`,
    });
  return findings;
}

export function examine(current: CurrentProject): { wired: Wiring[]; findings: Finding[] } {
  const { root, config, project, problems } = current;
  const sites = (['project', 'user'] as const).map((scope) => ({ scope, root }));
  const wired = sites
    .flatMap((site) => hosts.map((host) => inspectWiring(host, site, current)))
    .filter(({ entries, rejections }) => entries.length + rejections.length > 0);
  const inUse = detectHosts(root).flatMap(({ host, onMachine }) => (onMachine ? [host] : []));
  const findings = problems.map(
    (problem): Finding => ({
      cause: 'broken-config',
      problem: `The config is broken: ${describeProblems([problem])}`,
      fix: 'Correct it there. Until then no check runs.',
    }),
  );

  if (wired.length === 0)
    findings.push({
      cause: 'not-wired',
      problem: 'No host is wired.',
      fix: `Run \`turngate ${project.file ? 'install' : 'init'}\`.`,
    });
  else findings.push(...nodeFindings());
  if (activeNap()?.all)
    findings.push({ cause: 'switched-off', problem: 'A nap has paused everything.', fix: 'Run `turngate wake`.' });
  for (const site of sites) {
    const launched = wired.filter(
      (each) => each.site === site && each.entries.some(({ command }) => command.includes('hook.cjs')),
    );
    if (launched.length > 0)
      findings.push(
        ...copyFindings(
          site,
          launched.map(({ host }) => host),
        ),
      );
  }
  for (const wiring of wired) {
    findings.push(...lineFindings(wiring, inUse.includes(wiring.host)));
    if (wiring.site.scope === 'user') findings.push(...userLineFindings(wiring, wired, current));
  }
  // Finding the toolchain starts the config's `node`, which an untrusted project must not get to choose.
  const onlyUser = wired.length > 0 && wired.every(({ site }) => site.scope === 'user');
  if (!onlyUser || isTrusted(root, project)) findings.push(...commandFindings(config, root));
  return { wired, findings };
}
