/**
 * A host module says how to install and start one agent offline, and how that agent spells a script's steps:
 * - `pins`, `program(modules)`: its npm packages, and the file to run from them.
 * - `managed`: machine-wide settings. They would load into the run, so the host is not started where one exists.
 * - `api`: the wire format of its model.
 * - `launch({ url, key, root, prompt, cache })`: its variables, files (`~/` is the throwaway home) and arguments.
 * - `moves`: for each kind of step, the model's move or moves.
 * - `followUpCopies`: how often the host puts one follow-up into a request, if more than once.
 * - `subagentType`: the type of subagent that `moves.delegate` starts.
 * - `hidesNotes`: set if it prints no note for the person when run headless.
 * - `cannot`: the scenarios that the host lacks the means for, each with the reason.
 */
import claudeCode from './claude-code.mjs';
import codex from './codex.mjs';
import copilotCli from './copilot-cli.mjs';
import geminiCli from './gemini-cli.mjs';

export const hosts = [claudeCode, codex, geminiCli, copilotCli];
