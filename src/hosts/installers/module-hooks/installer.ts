/** The installer for hosts that load a module. The whole file is turngate's. */
import { lstatSync, readFileSync } from 'node:fs';
import { isOwnCommand } from '../../entries.ts';
import type { HookEntry, Host } from '../../host.ts';
import { type HookFile, type HostSetup, type Installer, launcherPath, type WantedHook } from '../installer.ts';
import runHook from './run-hook.mjs' with { type: 'text' };
import { moduleEntriesIn, tableLine } from './settings.ts';

const header = `// Written by \`turngate install\`: it hands the host's events to turngate. Commit it, and do not edit it.
/* oxlint-disable unicorn/no-abusive-eslint-disable */
/* eslint-disable */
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

/** `template` imports `runHook`. That line is replaced by its code, so that the installed file stands alone. */
function moduleText(host: Host, template: string, wanted: WantedHook[]): string {
  const row = ({ kind, eventName, command, timeoutSeconds, onlyTools, failClosed }: WantedHook) => [
    eventName,
    {
      command,
      seconds: timeoutSeconds,
      skipsTools: onlyTools && Object.keys(host.tools).filter((name) => !onlyTools.includes(name)),
      failClosed: (failClosed && kind === 'before-tool') || undefined,
    },
  ];
  const table = `const hooks = ${JSON.stringify(Object.fromEntries(wanted.map(row)))};`;
  // A host may take every export for a plugin.
  const shared = runHook.replace(/^export /gm, '').replace(tableLine, () => table);
  const code = template.replace(/^import .*run-hook\.mjs';\r?\n/m, () => shared);
  // Prettier can be told to skip a statement, but not a file.
  return header + code.replace(/^(?=import|export|const|let|function|async|globalThis)/gm, '// prettier-ignore\n');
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
    plan: (_, { wanted }) => ({
      bytes: wanted.length > 0 ? Buffer.from(moduleText(host, template, wanted)) : undefined,
      receipt: {},
    }),
  };
}
