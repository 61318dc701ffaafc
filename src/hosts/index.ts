import { existsSync, readFileSync } from 'node:fs';
import type { EventKind } from '../protocol/event.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { copilotCli } from './copilot-cli/index.ts';
import { cursor } from './cursor/index.ts';
import { geminiCli } from './gemini-cli/index.ts';
import type { Host, Payload, Scope } from './host.ts';
import { ownEntriesIn, seesEnough, timeoutSecondsOf } from './settings-entries.ts';
import { settingsFaults } from './settings-rules.ts';

export const hosts: readonly Host[] = [cursor, claudeCode, codex, geminiCli, copilotCli];

export function hostNamed(id: string | undefined): Host | undefined {
  return hosts.find((host) => host.id === id);
}

/** The host that is calling. The payload decides, since some hosts also run the entries of others. */
export function callerOf(payload: Payload, entryHost: Host | undefined): Host | undefined {
  return hosts.find((host) => host.recognises?.(payload, entryHost?.id)) ?? entryHost;
}

/** The files from which a host takes hooks in one scope, turngate's own first. */
export function hookFiles({ settings }: Host, scope: Scope, root: string): string[] {
  return [settings.file(scope, root), ...(settings.otherFiles?.(scope, root) ?? [])];
}

/** The JSONC library would do this too, but costs every hook a millisecond to load. */
const withoutComments = (text: string): string => text.replace(/("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g, '$1 ');

/** A settings file as the host would load it, if turngate can be in it at all. */
function loadSettings(host: Host, file: string): unknown {
  const { allowsComments, breaksOnMark } = host.settings;
  try {
    const saved = existsSync(file) ? readFileSync(file, 'utf8') : '';
    if (!saved.includes('turngate')) return undefined;
    const text = breaksOnMark ? saved : saved.replace(/^\uFEFF/, '');
    const settings = JSON.parse(allowsComments ? withoutComments(text) : text);
    return settingsFaults(host, settings).length === 0 ? settings : undefined;
  } catch {
    return undefined;
  }
}

/** turngate's entry for an event in a host's settings, if it is there and the host would load it. */
export function findHookEntry(
  host: Host,
  scope: Scope,
  root: string,
  kind: EventKind,
): { timeoutSeconds?: number } | undefined {
  for (const file of hookFiles(host, scope, root)) {
    const entry = ownEntriesIn(host.settings, loadSettings(host, file)).find(
      (each) => each.eventName === host.eventNames[kind] && seesEnough(host, each, kind),
    );
    if (entry) return { timeoutSeconds: timeoutSecondsOf(host.settings, entry, kind) };
  }
  return undefined;
}

/** Every settings file in which a host may find turngate's lines or be told to switch hooks off. */
export function hookSettingsFiles(root: string): string[] {
  return hosts.flatMap((host) => [
    ...hookFiles(host, 'project', root),
    ...hookFiles(host, 'user', root),
    ...(host.settings.switchFiles?.(root) ?? []),
  ]);
}
