// npm run test:hosts [-- <host or scenario>...]: plays each scenario on each real host, offline.
import { existsSync } from 'node:fs';
import { pinnedTools } from '../support/pinned-tools.js';
import { hosts } from './hosts/index.mjs';
import { hasOnlyLoopback, rerunOffline } from './offline.mjs';
import { scenarios } from './scenarios/index.mjs';
import { Session } from './session.mjs';

const words = process.argv.slice(2);

function chosen(list) {
  const named = list.filter(({ id }) => words.includes(id));
  return named.length > 0 ? named : list;
}

function usage() {
  const list = scenarios.map(({ id, shows }) => `  ${id.padEnd(18)}${shows}`).join('\n');
  const ids = hosts.map(({ id }) => id).join(', ');
  return `Usage: npm run test:hosts -- [host]... [scenario]...\n\nHosts: ${ids}\n\nScenarios:\n${list}`;
}

async function attempt(scenario, host, modules) {
  const lack = host.cannot[scenario.id];
  if (lack) return { verdict: 'skipped', detail: lack };
  const started = Date.now();
  let session;
  try {
    await scenario.run((project) => {
      session = new Session(host, modules, project);
      return session;
    }, host);
    session.dispose();
    return { verdict: 'passed', detail: `${((Date.now() - started) / 1000).toFixed(1)} s` };
  } catch (error) {
    const kept = session ? `\nThe project, the host's output and the model's requests are in ${session.home}` : '';
    return { verdict: 'FAILED', detail: `${scenario.shows}\n${error.message}${kept}`.replaceAll('\n', '\n    ') };
  }
}

async function playAll(installed) {
  const counts = { passed: 0, skipped: 0, FAILED: 0 };
  for (const [host, modules] of installed) {
    console.log(`\n${host.id} ${Object.values(host.pins)[0]}`);
    const managed = host.managed.find((folder) => existsSync(folder));
    if (managed) {
      console.log(`  FAILED  not started: the machine-wide settings in ${managed} would apply. Use another machine.`);
      counts.FAILED++;
      continue;
    }
    for (const scenario of chosen(scenarios)) {
      const { verdict, detail } = await attempt(scenario, host, modules);
      counts[verdict]++;
      console.log(`  ${verdict.padEnd(8)}${scenario.id.padEnd(18)}${detail}`);
    }
  }
  console.log(`\n${counts.passed} passed, ${counts.FAILED} failed, ${counts.skipped} skipped`);
  return counts.FAILED > 0 ? 1 : 0;
}

async function main() {
  if (words.includes('--help')) return console.log(usage());
  const unknown = words.find((word) => ![...hosts, ...scenarios].some(({ id }) => id === word));
  if (unknown || process.platform === 'win32') {
    console.error(unknown ? `"${unknown}" is no host or scenario.\n\n${usage()}` : 'This needs Linux or macOS.');
    return 2;
  }
  const installed = chosen(hosts).map((host) => [host, pinnedTools(host.id, host.pins)]);
  if (!hasOnlyLoopback()) {
    const status = rerunOffline();
    if (status !== undefined) return status;
    console.log('This system gives no network namespace: only their own settings keep the hosts offline.');
  }
  return playAll(installed);
}

// Exiting, unlike dying of the signal, ends the running host too.
process.on('SIGINT', () => process.exit(130));
process.on('SIGTERM', () => process.exit(143));
process.exitCode = await main();
