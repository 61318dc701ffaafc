/** What keeps one host from running its lines. */
import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { findProgram } from '../../exec/find-program.ts';
import { hookFiles } from '../../hosts/index.ts';
import type { OwnEntry } from '../../hosts/settings-entries.ts';
import { setups } from '../../hosts/setups.ts';
import { launcherFile } from '../../install/hook-lines.ts';
import { installCommand, type Wiring } from '../../install/inspect.ts';
import { homeFolder } from '../../platform/folders.ts';
import { placeInRepository } from '../../platform/repository.ts';
import { shortPath } from '../install/show-plan.ts';
import type { Finding } from './finding.ts';

const gitTop = '$(git rev-parse --show-toplevel)';

/** The program or script that a line needs and that is not there. Nothing is run: the line may be a stranger's. */
function missingFrom({ host, site }: Wiring, { command, fields }: OwnEntry): string | undefined {
  const path = (process.env.PATH ?? '').split(delimiter);
  const top = placeInRepository(site.root)?.top;
  if (command.includes(gitTop) && !(top && findProgram('git', path))) return top ? 'git on PATH' : 'a git repository';
  const { cwd, env } = setups[host.id].start(site, site.root, fields);
  const known: Record<string, string | undefined> = { ...env, HOME: homeFolder() };
  const word = /(?:^|\s)((?:"[^"]*"|'[^']*'|\\'|[^\s"'\\]|\\[^'])+)\s+hook\s/.exec(command.slice(0, 4000))?.[1];
  if (!word) return undefined;
  const target = word
    .replace(gitTop, () => top ?? '')
    .replace(/^~(?=\/)/, () => homeFolder())
    .replace(/\$\{?(\w+)\}?/g, (whole, name) => (word.startsWith("'") ? whole : (known[name] ?? whole)))
    .replace(/"([^"]*)"|'([^']*)'|\\(')/g, '$1$2$3');
  if (/[\\/]/.test(target))
    return /[$%]/.test(target) || existsSync(resolve(cwd, target)) ? undefined : resolve(cwd, target);
  return command.startsWith(word) && !findProgram(target, path) ? `${target} on PATH` : undefined;
}

function doubleWiring(wiring: Wiring): Finding[] {
  const { host, site, entries } = wiring;
  const kinds = entries.map(({ eventName }) => host.blank(eventName).kind);
  const twice = entries.filter(
    (_, index) => kinds[index] !== 'unknown' && kinds.some((kind, other) => other !== index && kind === kinds[index]),
  );
  if (twice.length === 0) return [];
  const others = hookFiles(host, site.scope, site.root)
    .slice(1)
    .filter((file) => existsSync(file));
  const elsewhere = others
    .map((file) => `, and take any of turngate's lines out of ${shortPath(file, site.root)}`)
    .join('');
  const problem = `More than one line answers the same event: ${[...new Set(twice.map(({ eventName }) => eventName))].join(', ')}.`;
  return [{ cause: 'double-wiring', problem, fix: `Run \`${installCommand(wiring)}\`${elsewhere}.` }];
}

function shortfalls(wiring: Wiring, limits: boolean): Finding[] {
  const all = wiring.outgrown.flatMap(({ what, isLimit = false }) => (isLimit === limits ? [what] : [])).join('; ');
  const problem = `${limits ? 'A limit is too low' : 'The config has outgrown the wiring'}: ${all}.`;
  return all ? [{ cause: limits ? 'host-limit' : 'outgrown', problem, fix: `Run \`${installCommand(wiring)}\`.` }] : [];
}

/** `inUse` says whether the person has this host at all. */
export function lineFindings(wiring: Wiring, inUse: boolean): Finding[] {
  const { host, site, entries, rejections } = wiring;
  const reinstall = `Run \`${installCommand(wiring)}\`.`;
  // A missing launcher is reported once for all hosts.
  const missing = new Set(
    entries.flatMap((entry) => missingFrom(wiring, entry) ?? []).filter((what) => what !== launcherFile(site)),
  );
  const obstacles = entries.length > 0 ? setups[host.id].obstacles(site, entries) : [];
  const findings: Finding[] = [
    ...rejections.map(
      (why): Finding => ({
        cause: 'rejected-settings',
        problem: `The host loads no hook from this file: ${why}.`,
        fix: "Correct it there, even if the entry is not turngate's.",
      }),
    ),
    ...[...missing].map(
      (what): Finding => ({
        cause: 'missing-path',
        problem: `A line needs ${what}, which is not there.`,
        fix: reinstall,
      }),
    ),
    ...shortfalls(wiring, false),
    ...shortfalls(wiring, true),
    ...doubleWiring(wiring),
    ...obstacles
      .filter(({ awaitsConsent }) => inUse || !awaitsConsent)
      .map(
        ({ problem, fix, awaitsConsent }): Finding => ({
          cause: awaitsConsent ? 'not-trusted' : 'switched-off',
          problem,
          fix,
        }),
      ),
  ];
  return findings.map((finding) => ({ ...finding, host: host.id, scope: site.scope }));
}
