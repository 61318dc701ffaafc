import { extname, relative } from 'node:path';
import type { Formatter } from '../../ecosystems/detection.ts';
import { findToolchain } from '../../ecosystems/toolchain.ts';
import { bindFiles } from '../../exec/file-arguments.ts';
import { runCommand } from '../../exec/run.ts';
import { environmentOf } from '../../hosts/facts.ts';

const TIME_LIMIT_MS = 30_000;

/**
 * Puts the files that init wrote into the project's own style, so that they do not turn its format check red.
 * Returns the names of the formatters that could not be run.
 */
export async function formatOwnFiles(root: string, formatters: Formatter[], files: string[]): Promise<string[]> {
  const failed: string[] = [];
  for (const { name, extensions, format } of formatters) {
    const own = files.filter((file) => extensions.includes(extname(file).slice(1))).map((file) => relative(root, file));
    for (const { command, env } of bindFiles(format.replace('{file}', '{files}'), own)) {
      const environment = { ...findToolchain(root, environmentOf(process.env)).env, ...env };
      const { exitCode } = await runCommand({ command, cwd: root, env: environment, timeoutMs: TIME_LIMIT_MS });
      if (exitCode !== 0) failed.push(name);
    }
  }
  return failed;
}
