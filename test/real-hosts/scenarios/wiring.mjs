import assert from 'node:assert/strict';
import { addAsDependency } from '../../support/as-dependency.js';
import { recordsOf } from '../../support/audit.js';
import { hosts } from '../hosts/index.mjs';
import { say, shell } from '../script.mjs';
import { arrivesAt, endsAfter, personIsTold, recorded } from './expectations.mjs';
import { noMkdir } from './guard.mjs';
import { breakAndRepair, keepFailing, lightProject, twoRepairsProject } from './repair.mjs';

const allHosts = ['cursor', ...new Set(hosts.map(({ id }) => id))];
const greeting = 'Speak of tides in metres.';
const busyProject = {
  ...lightProject,
  config: { ...lightProject.config, guard: { commands: [noMkdir] }, context: { text: greeting } },
};

/** A session start, a denied call, two honest ones and two stops: each gets one answer and one record. */
async function handlesEachEventOnce(session, where) {
  const { agent } = await breakAndRepair(session, { first: [shell('mkdir denied')], ...where });
  arrivesAt(agent, 0, greeting);
  arrivesAt(agent, 1, noMkdir.reason);
  recorded(session, 'before-tool', ['denied', 'neutral', 'neutral']);
  const callers = recordsOf(session).flatMap(({ event, host }) => (event === 'trust' ? [] : host));
  assert.deepEqual([...new Set(callers)], [session.host.id]);
}

/** turngate is a dependency here, so `install` commits the launcher alone. */
function openDependent(open) {
  const session = open(busyProject);
  addAsDependency(session);
  session.install();
  return session;
}

export default [
  {
    id: 'all-hosts',
    shows: 'with all hosts installed, an event is handled once',
    async run(open) {
      const session = open(busyProject);
      session.install(...allHosts);
      await handlesEachEventOnce(session);
    },
  },
  {
    id: 'project-and-user',
    shows: "with all hosts in both the project's and the user's settings, an event is handled once",
    async run(open) {
      const session = open(busyProject);
      session.install(...allHosts);
      session.install(...allHosts, '--user');
      await session.trust();
      await handlesEachEventOnce(session);
    },
  },
  {
    id: 'twins-count-once',
    shows: 'with all those hooks, stops that look alike are each checked, and each repair is counted once',
    async run(open) {
      const session = open(twoRepairsProject);
      session.install(...allHosts);
      session.install(...allHosts, '--user');
      await session.trust();
      await keepFailing(session);
    },
  },
  {
    id: 'user-only',
    shows: "the user's hooks alone gate a trusted project, also from a subfolder",
    async run(open, host) {
      const session = open(busyProject);
      session.install(host.id, '--user');
      await session.trust();
      await handlesEachEventOnce(session, { subfolder: 'src', file: 'light.txt' });
    },
  },
  {
    id: 'claude-hooks',
    shows: "a host that runs Claude Code's hooks gets answers in its own format",
    async run(open) {
      const session = open(busyProject);
      session.install('claude-code');
      await handlesEachEventOnce(session);
    },
  },
  {
    id: 'odd-path',
    shows: 'the hooks work in a path with spaces and non-ASCII letters',
    async run(open) {
      const session = open({ ...busyProject, name: 'mes projets/café 工房' });
      session.install();
      await handlesEachEventOnce(session);
    },
  },
  {
    id: 'subfolder',
    shows: 'the hooks work when the host starts in a subfolder',
    async run(open) {
      const session = open(busyProject);
      session.install();
      await handlesEachEventOnce(session, { subfolder: 'src', file: 'light.txt' });
    },
  },
  {
    id: 'after-cd',
    shows: 'the hooks work after the agent has changed directory',
    async run(open) {
      const session = open(lightProject);
      session.install();
      await breakAndRepair(session, { first: [shell('cd src')], file: session.path('src/light.txt') });
    },
  },
  {
    id: 'worktree',
    shows: "in a linked worktree, that worktree's files are the ones checked",
    async run(open) {
      const session = open(lightProject);
      session.install();
      session.git('worktree', 'add', '--quiet', session.path('~/second'));
      await breakAndRepair(session, { root: session.path('~/second') });
    },
  },
  {
    id: 'dependency',
    shows: 'the launcher finds turngate in node_modules',
    run: (open) => handlesEachEventOnce(openDependent(open)),
  },
  {
    id: 'no-launcher',
    shows: 'under --fail-closed, a tool call does not run when the launcher is gone',
    async run(open, host) {
      const session = open({ config: { guard: true } });
      session.install(host.id, '--fail-closed');
      session.remove('.turngate');
      const { agent } = await session.play([shell('touch ran'), say('Done.')]);
      endsAfter(agent, 2);
      assert(!session.exists('ran'), 'the command ran');
    },
  },
  {
    id: 'fresh-clone',
    shows: 'in a fresh clone with no copy of turngate, the agent can still work and stop',
    async run(open) {
      const session = openDependent(open);
      session.git('clone', '--quiet', '.', session.path('~/clone'));
      const steps = [shell('echo red > src/light.txt'), say('Done.')];
      const { agent, output } = await session.play(steps, { root: session.path('~/clone') });
      endsAfter(agent, 2);
      personIsTold(session, output, 'turngate is not installed here');
      assert.equal(session.read('~/clone/src/light.txt'), 'red\n');
    },
  },
];
