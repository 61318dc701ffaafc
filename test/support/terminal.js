// Runs the built CLI on a real pseudo-terminal, as a person would.
import { spawn, spawnSync } from 'node:child_process';
import { cli } from './scratch.js';

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
const outputOf = (program, ...args) => spawnSync(program, args, { encoding: 'utf8' }).stdout?.trim();

function findWrapper() {
  if (process.platform === 'win32') return undefined;
  if (outputOf('script', '--version')?.includes('util-linux'))
    return (command) => ['script', '-qec', `exec ${command.map(quoted).join(' ')}`, '/dev/null'];
  const python = outputOf('python3', '-c', 'import pty, sys; sys.version_info >= (3, 10) and print(sys.executable)');
  const program = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
  return python ? (command) => [python, '-c', program, ...command] : undefined;
}

const wrapper = findWrapper();

/** Tests that need a terminal are skipped without util-linux's `script` or Python 3.10. */
export const noTerminal = wrapper === undefined;

/** Types `answer` and Enter at the question; a function is called then, and gives the answer. Gives `{ status, screen }`. */
export function atTerminal(project, args, answer = '', { env, cwd } = {}) {
  const [program, ...words] = wrapper([process.execPath, cli, ...args]);
  const child = spawn(program, words, project.spawnOptions({ cwd, env: { NO_COLOR: '1', TERM: 'xterm', ...env } }));
  let screen = '';
  let answered = false;
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
    if (answered || !screen.includes('[y/N]')) return;
    answered = true;
    child.stdin.write(`${typeof answer === 'function' ? answer() : answer}\r`);
  });
  return new Promise((resolve) =>
    child.on('close', (status) => resolve({ status, screen: screen.replaceAll('\r', '') })),
  );
}
