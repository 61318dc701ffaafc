/**
 * The hosts, in the order in which they are listed. Everything about a host is in the folder that has its id for a
 * name. `index.ts`, `install.ts` and `simulate.ts` are found there by those names, so that a hook loads none that it
 * does not need.
 */

import { claudeCode } from './claude-code/profile.ts';
import { codex } from './codex/profile.ts';
import { copilotCli } from './copilot-cli/profile.ts';
import { cursor } from './cursor/profile.ts';
import { devin } from './devin/profile.ts';
import { droid } from './droid/profile.ts';
import { geminiCli } from './gemini-cli/profile.ts';
import { grokBuild } from './grok-build/profile.ts';
import type { HostProfile } from './host.ts';
import { opencode } from './opencode/profile.ts';
import { pi } from './pi/profile.ts';
import { qwenCode } from './qwen-code/profile.ts';
import { vscode } from './vscode/profile.ts';

export const profiles: readonly HostProfile[] = [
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
