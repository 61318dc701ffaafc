import { claudeCodeSetup } from './claude-code/setup.ts';
import { codexSetup } from './codex/setup.ts';
import { copilotCliSetup } from './copilot-cli/setup.ts';
import { cursorSetup } from './cursor/setup.ts';
import { geminiCliSetup } from './gemini-cli/setup.ts';
import type { HostId } from './host.ts';
import type { Setup } from './setup.ts';

export const setups: Record<HostId, Setup> = {
  cursor: cursorSetup,
  'claude-code': claudeCodeSetup,
  codex: codexSetup,
  'gemini-cli': geminiCliSetup,
  'copilot-cli': copilotCliSetup,
};
