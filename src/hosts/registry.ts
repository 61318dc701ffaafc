/**
 * The hosts, one line each. Everything else about a host is in the folder that has its id for a name: `index.ts` is
 * the descriptor, and `install.ts` and `simulate.ts` are found by those names, so that no hook has to load them.
 */
export { claudeCode } from './claude-code/index.ts';
export { codex } from './codex/index.ts';
export { copilotCli } from './copilot-cli/index.ts';
export { cursor } from './cursor/index.ts';
export { geminiCli } from './gemini-cli/index.ts';
