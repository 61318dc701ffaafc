/** The installer for hosts that load a module. The whole file is turngate's. */
import { lstatSync, readFileSync } from 'node:fs';
import { isOwnCommand } from '../../entries.ts';
import type { HookEntry, Host } from '../../host.ts';
import {
  type HookFile,
  type HostSetup,
  type Installer,
  type InstallTarget,
  launcherPath,
  type Obstacle,
  type WantedHook,
} from '../installer.ts';
import runHook from './run-hook.mjs' with { type: 'text' };
import { moduleEntriesIn, tableLine } from './settings.ts';

const header = `// Written by \`turngate install\`: it hands the host's events to turngate. Commit it, and do not edit it.
/* oxlint-disable unicorn/no-abusive-eslint-disable */
/* eslint-disable */
/* eslint unicorn/no-abusive-eslint-disable: 0, eslint-comments/no-unlimited-disable: 0, eslint-comments/disable-enable-pair: 0 */
/* eslint @eslint-community/eslint-comments/no-unlimited-disable: 0, @eslint-community/eslint-comments/disable-enable-pair: 0 */
// cspell:disable
// deno-lint-ignore-file
// deno-fmt-ignore-file
// @ts-nocheck
// biome-ignore-all lint: written by \`turngate install\`
// biome-ignore-all format: written by \`turngate install\`
// biome-ignore-all assist: written by \`turngate install\`
`;

function read(file: string): HookFile {
  const absent = { file, entries: [], rejections: [] };
  if (!lstatSync(file, { throwIfNoEntry: false })) return absent;
  try {
    const bytes = readFileSync(file);
    const entries = moduleEntriesIn(bytes.toString()).filter(({ command }) => isOwnCommand(command));
    // One that was reformatted or edited is still turngate's to replace.
    const isOwn = entries.length > 0 || bytes.includes(header.slice(0, header.indexOf(':')));
    return isOwn ? { ...absent, bytes, entries } : { ...absent, unreadable: `${file}: was not written by turngate` };
  } catch (error) {
    return { ...absent, unreadable: `${file}: cannot be read (${(error as NodeJS.ErrnoException).code})` };
  }
}

function tableOf(host: Host, wanted: WantedHook[]): string {
  const row = ({ kind, eventName, command, timeoutSeconds, onlyTools, failClosed }: WantedHook) => [
    eventName,
    {
      command,
      seconds: timeoutSeconds,
      skipsTools: onlyTools && Object.keys(host.tools).filter((name) => !onlyTools.includes(name)),
      failClosed: (failClosed && kind === 'before-tool') || undefined,
    },
  ];
  return `const hooks = ${JSON.stringify(Object.fromEntries(wanted.map(row)))};`;
}

/** `template` imports `runHook`. That line is replaced by its code, so that the installed file stands alone. */
function moduleText(template: string, table: string): string {
  // A host may take every export for a plugin.
  const shared = runHook.replace(/^export /gm, '').replace(tableLine, () => table);
  const code = template.replace(/^import .*run-hook\.mjs';\r?\n/m, () => shared);
  // Prettier can be told to skip a statement, but not a file.
  return header + code.replace(/^(?=import|export|const|let|function|async|globalThis)/gm, '// prettier-ignore\n');
}

/** A module that does not load stops Pi from starting, and OpenCode goes on without it in silence. */
function changedCode(host: Host, template: string, { scope, root }: InstallTarget): Obstacle[] {
  const file = host.settings.file(scope, root);
  const text = read(file).bytes?.toString() ?? '';
  const squeezed = (code: string): string => code.replace(/\s/g, '');
  if (!text || squeezed(text) === squeezed(moduleText(template, tableLine.exec(text)?.[0] ?? ''))) return [];
  const problem = `${file} is not what this turngate writes, and may not load.`;
  return [{ problem, fix: `Run \`turngate install ${host.id}${scope === 'user' ? ' --user' : ''}\`.`, isStale: true }];
}

export function moduleInstaller(
  host: Host,
  template: string,
  setup: Pick<HostSetup<HookEntry>, 'projectFiles' | 'nextSteps' | 'obstacles'>,
): Installer {
  return {
    ...setup,
    launcherWord: () => launcherPath,
    start: ({ scope, root }, cwd) => ({ cwd: scope === 'user' ? cwd : root, env: {} }),
    read,
    obstacles: (target, entries) => [...changedCode(host, template, target), ...setup.obstacles(target, entries)],
    plan: (_, { wanted }) => ({
      bytes: wanted.length > 0 ? Buffer.from(moduleText(template, tableOf(host, wanted))) : undefined,
      receipt: {},
    }),
  };
}
