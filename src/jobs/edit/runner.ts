/** Runs the edit rules' commands, and tells a tool's verdict from a fault of the environment. */

import { join, relative } from 'node:path';
import { cleanOutput } from '../../diagnostics/clean.ts';
import { faultsIn } from '../../ecosystems/faults.ts';
import { findToolchain, type Toolchain } from '../../ecosystems/toolchain.ts';
import type { BoundCommand } from '../../exec/file-arguments.ts';
import { runCommand } from '../../exec/run.ts';
import type { JobContext } from '../../protocol/job.ts';

/** `late` means that the hook's own time ran out, which says nothing about the tool. */
export type CommandStatus = 'passed' | 'failed' | 'missing' | 'timeout' | 'late';

export interface Runner {
  /** The files that no command may get. */
  skipped: Set<string>;
  run(bound: BoundCommand, seconds: number, cwd?: string): Promise<{ status: CommandStatus; output: string }>;
}

/** Ending a command and putting files back takes this long at most. */
const windDownMs = 800;
/** Node or npx cannot find the tool's own file. */
const entryMissing = /could not determine executable to run|^Error: Cannot find module [^\n]+\n(?!Require stack)/m;

/** A long output is a tool's own, whatever it quotes. */
function toolIsMissing(output: string, exitCode: number): boolean {
  if (exitCode === 126 || exitCode === 127) return true;
  const named = (): boolean =>
    faultsIn({ output, exitCode, findings: [] }).some(({ kind }) => kind === 'command' || kind === 'script');
  return output.length < 2000 && (entryMissing.test(output) || named());
}

export function createRunner(skipped: Set<string>, { root, config, environment, deadline, trace }: JobContext): Runner {
  const toolchains = new Map<string, Toolchain>();
  return {
    skipped,
    async run(bound, seconds, folder = '.') {
      const cwd = join(root, folder);
      const toolchain = toolchains.get(folder) ?? findToolchain(root, environment, config.node, folder);
      toolchains.set(folder, toolchain);
      const { env, unusable } = toolchain;
      const files = Object.entries(bound.env).map(([name, file]) => [
        name,
        folder === '.' ? file : `./${relative(cwd, join(root, file))}`,
      ]);
      const timeoutMs = Math.min(seconds * 1000, deadline - Date.now() - windDownMs);
      if (unusable || timeoutMs <= 0) return { status: unusable ? 'missing' : 'late', output: '' };
      const result = await runCommand({
        command: bound.command,
        cwd,
        env: { ...env, ...Object.fromEntries(files) },
        timeoutMs,
      });
      const { exitCode, timedOut, ms } = result;
      trace(
        `edit: ${bound.command} on ${bound.files.length} file(s): ${timedOut ? 'timeout' : `exit ${exitCode}`}, ${ms} ms`,
      );
      const output = cleanOutput(result.output.text);
      if (timedOut) return { status: timeoutMs < seconds * 1000 ? 'late' : 'timeout', output };
      if (exitCode === 0) return { status: 'passed', output };
      return { status: toolIsMissing(output, exitCode) ? 'missing' : 'failed', output };
    },
  };
}

/** What the person needs to know about how a command ended, if anything. */
export function faultOf(command: string, status: CommandStatus): string | undefined {
  if (status === 'missing')
    return `The edit command \`${command}\` cannot start. Install its tool, or correct it in turngate.jsonc.`;
  if (status === 'timeout')
    return `The edit command \`${command}\` ran out of time and was ended. Use a quicker one, or raise its "timeout".`;
  return undefined;
}
