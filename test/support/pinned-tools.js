// Tools that are too big or too rare to be devDependencies: installed once, at exact versions, outside the checkout.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const toolsCache = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'turngate-dev');

/** Runs a program that may be a .cmd shim on Windows, and throws its output if it fails. */
export function runProgram(program, args, options) {
  const shell = process.platform === 'win32';
  const quoted = (word) => (/\s/.test(word) ? `"${word}"` : word);
  const [file, ...rest] = shell ? [[program, ...args].map(quoted).join(' ')] : [program, ...args];
  const { status, stdout, stderr, error } = spawnSync(file, rest, { encoding: 'utf8', shell, ...options });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? stdout + stderr}`);
  return stdout;
}

/** Gives the node_modules folder that holds `pins`, a map from package name to version. No install script runs. */
export function pinnedTools(label, pins) {
  const key = JSON.stringify([pins, process.platform, process.arch]);
  const folder = path.join(toolsCache, `${label}-${createHash('sha256').update(key).digest('hex').slice(0, 10)}`);
  if (!fs.existsSync(folder)) {
    fs.mkdirSync(toolsCache, { recursive: true });
    // Renamed into place when complete, so that an interrupted or concurrent install is never taken for a good one.
    const draft = fs.mkdtempSync(`${folder}.draft-`);
    try {
      fs.writeFileSync(path.join(draft, 'package.json'), JSON.stringify({ private: true, dependencies: pins }));
      runProgram('npm', ['install', '--ignore-scripts', '--include=optional', '--no-audit', '--no-fund'], {
        cwd: draft,
      });
      fs.renameSync(draft, folder);
    } catch (error) {
      if (!fs.existsSync(folder)) throw error;
    } finally {
      fs.rmSync(draft, { recursive: true, force: true });
    }
  }
  return path.join(folder, 'node_modules');
}
