import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { placeInRepository } from '../../platform/repository.ts';
import type { Payload } from '../host.ts';
import type { OwnEntry } from '../settings-entries.ts';
import {
  lastWord,
  launcherPath,
  type Obstacle,
  readLoosely,
  type Setup,
  type Site,
  untrustedFolder,
  valueAt,
} from '../setup.ts';
import { codexHome, settings } from './settings.ts';

const snakeCase = (name: string): string => name.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();

/** A linked worktree takes its hooks and its trust from the main checkout. */
function inMainCheckout(root: string): { top: string; root: string } {
  const { top, below } = placeInRepository(root) ?? { top: root, below: '' };
  try {
    const gitDir = resolve(top, readFileSync(join(top, '.git'), 'utf8').replace('gitdir:', '').trim());
    const main = dirname(resolve(gitDir, readFileSync(join(gitDir, 'commondir'), 'utf8').trim()));
    return existsSync(join(main, '.git')) ? { top: main, root: join(main, below) } : { top, root };
  } catch {
    return { top, root };
  }
}

/** What `/hooks` stores when the person approves an entry: a digest of its settings, with the keys sorted. */
function approvalHash({ eventName, command, fields, matcher }: OwnEntry): string {
  const { statusMessage, timeout = settings.timeout.fallback } = fields;
  const hooks = [{ async: false, command, statusMessage, timeout, type: 'command' }];
  return `sha256:${createHash('sha256')
    .update(JSON.stringify({ event_name: snakeCase(eventName), hooks, matcher }))
    .digest('hex')}`;
}

function unapproved(config: Payload, { scope, root }: Site, entries: OwnEntry[]): Obstacle[] {
  const file = settings.file(scope, inMainCheckout(root).root);
  const stateOf = (entry: OwnEntry): string | undefined => {
    const state = valueAt(
      config,
      'hooks',
      'state',
      [file, snakeCase(entry.eventName), entry.path[2], entry.path[4]].join(':'),
    );
    const hash = valueAt(state, 'trusted_hash');
    if (valueAt(state, 'enabled') === false) return 'switched off';
    return hash === undefined
      ? 'not approved'
      : hash === approvalHash(entry)
        ? undefined
        : 'changed since they were approved';
  };
  return [...new Set(entries.flatMap((entry) => stateOf(entry) ?? []))].map((state) => ({
    problem: `These hooks are ${state}: ${entries
      .filter((entry) => stateOf(entry) === state)
      .map(({ eventName }) => eventName)
      .join(', ')}.`,
    fix: `Run /hooks in Codex and ${state === 'switched off' ? 'switch them on' : 'approve them'}.`,
    awaitsConsent: true,
  }));
}

function obstacles(site: Site, entries: OwnEntry[]): Obstacle[] {
  const { root, scope } = site;
  const config = readLoosely(join(codexHome(), 'config.toml'), parse);
  const found: Obstacle[] = [];
  const off = lastWord(settings.switchFiles?.(root) ?? [], (file) => {
    const { features } = readLoosely(file, parse);
    return valueAt(features, 'hooks') ?? valueAt(features, 'codex_hooks');
  });
  if (off?.value === false)
    found.push({ problem: `Hooks are switched off in ${off.file}.`, fix: 'Remove that line from [features].' });
  const levels = [root, placeInRepository(root)?.top ?? root, inMainCheckout(root).top].map((folder) =>
    valueAt(config, 'projects', folder, 'trust_level'),
  );
  if (scope === 'project' && levels.find(Boolean) !== 'trusted') found.push(untrustedFolder('codex', root));
  return [...found, ...unapproved(config, site, entries)];
}

export const codexSetup: Setup = {
  projectMarks: ['.codex'],
  programs: ['codex'],
  // Codex starts a line wherever it was started itself, and has no variable for the root. Outside a repository it
  // reads hooks from that folder alone. The substitution means the same to sh and to PowerShell.
  launcherWord(root) {
    const place = placeInRepository(root);
    if (!place) return launcherPath;
    return `"$(git rev-parse --show-toplevel)/${place.below && `${place.below.replace(/["$`\\]/g, '\\$&')}/`}${launcherPath}"`;
  },
  entry: ({ command, timeout }) => ({ type: 'command', command, timeout }),
  maxTimeoutAt: { 'session-end': 3 },
  start: ({ root }, cwd) => ({ cwd: placeInRepository(root) ? cwd : root, env: {} }),
  nextSteps: (scope) => [
    `${scope === 'project' ? 'Trust the folder, then run' : 'Run'} /hooks and approve turngate's lines. Until then Codex skips them without a word.`,
  ],
  obstacles,
};
