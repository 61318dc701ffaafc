// Runs a command once, for its time or for its peak memory.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { median } from './figures.mjs';

function clocked({ argv: [program, ...args], ...options }) {
  const started = process.hrtime.bigint();
  const result = spawnSync(program, args, { input: '', encoding: 'utf8', maxBuffer: 1 << 28, ...options });
  const ms = Number(process.hrtime.bigint() - started) / 1e6;
  if (result.error) throw result.error;
  return { ms, status: result.status, stdout: result.stdout, stderr: result.stderr };
}

let spawnMs;

/** A command is `{ argv, cwd, env, input }`. What it costs to spawn `true` is taken off: it would pull ratios towards 1. */
export function timed(command) {
  spawnMs ??= median(Array.from({ length: 41 }, () => clocked({ argv: ['true'], env: command.env }).ms));
  const result = clocked(command);
  return { ...result, ms: result.ms - spawnMs };
}

/** Adds `mb`, the peak resident memory of the command's largest process; NaN on a system without time(1). */
export function weighed(command) {
  const time = '/usr/bin/time';
  if (!existsSync(time)) return { ...timed(command), mb: Number.NaN };
  const bsd = process.platform === 'darwin';
  const flags = bsd ? ['-l'] : ['-f', '%M maximum resident'];
  const result = timed({ ...command, argv: [time, ...flags, ...command.argv] });
  const peak = Number(result.stderr.match(/(\d+) +maximum resident/)?.[1]);
  return { ...result, mb: (bsd ? peak : peak * 1024) / 1e6 };
}

/** Gives user plus system CPU time as `ms`, to the millisecond. A busy machine disturbs that less than the clock. */
export function cpuTimed(command) {
  const argv = ['bash', '--norc', '-c', 'TIMEFORMAT="%3U %3S"; time "$@"', 'bash', ...command.argv];
  const result = clocked({ ...command, argv });
  const [user, system] = result.stderr.trimEnd().split('\n').at(-1).split(' ').map(Number);
  return { ...result, ms: (user + system) * 1000 };
}
