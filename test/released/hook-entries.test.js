// The hook entries and the launcher that 0.1.0 installed, left as they are, with today's build behind them.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { addAsDependency } from '../support/as-dependency.js';
import { recordsOf } from '../support/audit.js';
import { Scratch } from '../support/scratch.js';
import { entriesIn, fire, hostIds, hosts, isTurngates, payloadOf, shellCall, stopAfter } from './hosts.js';
import { onWindows, sample, sampleText } from './samples.js';

let donor;
beforeAll(() => {
  donor = new Scratch({ config: {} });
  expect(donor.run(['install', 'cursor', '--vendor']).status).toBe(0);
});
afterAll(() => donor.dispose());

function putBack(project, copy, mode) {
  const folder = copy === 'user' ? '~/.turngate' : '.turngate';
  if (copy === 'dependency') addAsDependency(project);
  else fs.cpSync(donor.path('.turngate'), project.path(folder), { recursive: true });
  project.write(sample('installs/project-files.json'));
  project.write(sample(`installs/${copy === 'user' ? 'user' : 'project'}-${mode}.json`, project));
  project.write({ [`${folder}/hook.cjs`]: sampleText('installs/launcher.txt') });
  project.commit();
}

// A whole turn is slow, so each host takes one through the project's entries and one through the user's.
// The commands that manage entries run once for each kind of copy.
const setups = [
  { copy: 'dependency', mode: 'fail-open', turns: ['cursor'], managed: true },
  { copy: 'dependency', mode: 'fail-closed', turns: ['claude-code', 'codex'] },
  { copy: 'vendored', mode: 'fail-open', turns: ['gemini-cli'] },
  { copy: 'vendored', mode: 'fail-closed', turns: ['copilot-cli'], managed: true },
  { copy: 'user', mode: 'fail-open', turns: ['claude-code', 'codex', 'copilot-cli'] },
  { copy: 'user', mode: 'fail-closed', turns: ['cursor', 'gemini-cli'], managed: true },
];

describe.skipIf(onWindows).each(setups)('$copy, $mode', ({ copy, mode, turns, managed }) => {
  const scope = copy === 'user' ? 'user' : 'project';
  const scopeFlags = scope === 'user' ? ['--user'] : [];
  let project;
  let released;
  const entries = () => hostIds.map((host) => entriesIn(project, host, scope));
  const foreign = (lists) => lists.flat().filter((entry) => !isTurngates(entry));
  const ownEvents = (list) => list.filter(isTurngates).map(({ event }) => event);
  const wiring = () =>
    JSON.parse(project.run(['status', '--json']).stdout).hosts.filter((it) => it.scope === scope && it.wired);

  beforeAll(() => {
    project = new Scratch({ commit: false });
    putBack(project, copy, mode);
    // Only for speed: the setups share what a hook compiles on its first run.
    fs.mkdirSync(donor.path('~/compiled'), { recursive: true });
    fs.symlinkSync(donor.path('~/compiled'), path.join(project.state, 'code-cache'));
    released = entries();
  });
  afterAll(() => project.dispose());

  test.each(hostIds)('%s gets a denial', (host) => {
    const denial = (payload) => hosts[host].denial(fire(project, host, scope, 'tool', payload));
    expect(denial(shellCall(project, host, 'rm -rf ~'))).toContain('wipe-home');
    // The mode is a flag in the entry, and means the same whichever copy answers.
    if (copy === 'dependency') expect(Boolean(denial('not JSON'))).toBe(mode === 'fail-closed');
  });

  test.each(turns)('%s may work, and is sent back until its work is green', (host) => {
    const { events, followUp } = hosts[host];
    const send = (kind, payload) => fire(project, host, scope, kind, payload);
    const lastVerdict = () => recordsOf(project).findLast((it) => it.host === host && it.event === 'stop').verdict;

    expect(send('prompt', payloadOf(project, host, events.prompt))).toEqual({});
    expect(send('tool', shellCall(project, host, 'node edit.js'))).toEqual({});
    project.write({ 'answer.txt': `wrong from ${host}\n` });
    expect(followUp(send('stop', stopAfter(project, host, 0)))).toContain(`wrong from ${host}`);
    project.write({ 'answer.txt': `right from ${host}\n` });
    expect(followUp(send('stop', stopAfter(project, host, 1)))).toBeUndefined();
    expect(lastVerdict()).toBe('green');
  });

  if (!managed) return;

  test('status and doctor recognise the entries', () => {
    const source = copy === 'dependency' ? 'package' : 'vendored';
    expect(wiring()).toMatchObject(
      hostIds.map((host, index) => ({ host, mode, copy: source, events: ownEvents(released[index]), rejected: [] })),
    );
    // No host has been asked for its consent here, and an older launcher may be pointed out.
    const { problems } = JSON.parse(project.run(['doctor', '--json']).stdout);
    expect(problems.filter(({ cause }) => !['not-trusted', 'stale-copy'].includes(cause))).toEqual([]);
  });

  test('install over them keeps the mode and every event, and doubles none', () => {
    expect(project.run(['install', ...scopeFlags])).toMatchObject({ status: 0 });
    for (const [index, list] of entries().entries()) {
      expect(ownEvents(list)).toEqual([...new Set(ownEvents(list))]);
      expect(ownEvents(list)).toEqual(expect.arrayContaining(ownEvents(released[index])));
      for (const { command } of list.filter(isTurngates))
        expect(command.includes('--fail-closed'), command).toBe(mode === 'fail-closed');
    }
    expect(foreign(entries())).toEqual(foreign(released));
  });

  test("uninstall removes them, and leaves other programs' entries", () => {
    putBack(project, copy, mode);
    expect(project.run(['uninstall', ...scopeFlags])).toMatchObject({ status: 0 });
    expect(foreign(released)).toHaveLength(2);
    expect(entries().flat()).toEqual(foreign(released));
    expect(project.exists(scope === 'user' ? '~/.turngate' : '.turngate')).toBe(false);
  });
});
