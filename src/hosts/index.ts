/** All hosts at once, for the commands. A hook must not import this: it loads only its caller, through caller.ts. */

import { host as claudeCode } from './claude-code/index.ts';
import { host as codex } from './codex/index.ts';
import { host as copilotCli } from './copilot-cli/index.ts';
import { host as cursor } from './cursor/index.ts';
import { host as devin } from './devin/index.ts';
import { host as droid } from './droid/index.ts';
import { hasEntries } from './entries.ts';
import { host as geminiCli } from './gemini-cli/index.ts';
import { host as grokBuild } from './grok-build/index.ts';
import type { Caller, Host } from './host.ts';
import { host as opencode } from './opencode/index.ts';
import { host as pi } from './pi/index.ts';
import { host as qwenCode } from './qwen-code/index.ts';
import { host as vscode } from './vscode/index.ts';

export const callers: readonly Caller[] = [
  cursor,
  claudeCode,
  codex,
  geminiCli,
  copilotCli,
  opencode,
  qwenCode,
  droid,
  pi,
  vscode,
  devin,
  grokBuild,
];

/** The hosts in which turngate installs entries. */
export const hosts: readonly Host[] = callers.filter(hasEntries);

export const callerNamed = (id: string | undefined): Caller | undefined => callers.find((caller) => caller.id === id);

export const hostNamed = (id: string | undefined): Host | undefined => hosts.find((host) => host.id === id);
