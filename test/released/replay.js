// Takes one step of a transcript, and reports what a program could observe of it.
import { recordsOf } from '../support/audit.js';
import { atTerminal } from '../support/terminal.js';
import { entriesIn, hostIds, isTurngates, payloadOf } from './hosts.js';
import { jsonLines } from './samples.js';

function installedIn(project) {
  const modeOf = (host, scope) => {
    const [entry] = entriesIn(project, host, scope).filter(isTurngates);
    return entry && (entry.command.includes('--fail-closed') ? 'fail-closed' : 'fail-open');
  };
  const wired = ['project', 'user'].flatMap((scope) =>
    hostIds.filter((host) => modeOf(host, scope)).map((host) => `${host} ${scope} ${modeOf(host, scope)}`),
  );
  const files = ['turngate.jsonc', '.github/workflows', '.turngate/hook.cjs', '.turngate/turngate.code', '~/.turngate'];
  return { wired, files: files.filter((name) => project.exists(name)) };
}

/**
 * A step may `write` files and `commit` them, and then `run` a command: with `input` or a host's `payload` on stdin, or
 * at a terminal where the person `types` an answer. `mentions` lists data to look for in what it prints.
 */
export async function take(project, { write = {}, commit, run, input, payload, types, mentions }) {
  project.write(write);
  if (commit) project.commit();
  const [command, host] = run;
  const earlier = recordsOf(project).length;
  const stdin = payload ? JSON.stringify(payloadOf(project, host, ...payload)) : input;
  const { status, stdout, screen } =
    types === undefined ? project.run(run, { input: stdin }) : await atTerminal(project, run, types);

  const result = { status, records: recordsOf(project).slice(earlier) };
  if (command === 'hook') result.answer = jsonLines(stdout).at(-1);
  if (run.includes('--json') && stdout) result.json = command === 'log' ? jsonLines(stdout) : JSON.parse(stdout);
  if (['init', 'install', 'uninstall'].includes(command)) result.installed = installedIn(project);
  if (mentions) result.mentioned = mentions.filter((text) => (stdout ?? screen).includes(text));
  return result;
}
