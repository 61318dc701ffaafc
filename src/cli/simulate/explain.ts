import type { Host } from '../../hosts/host.ts';
import type { HookRun } from '../../install/fire-hook.ts';
import type { EventKind, Outcome } from '../../protocol/event.ts';
import { colors, columns, duration, escapeControls, print } from '../../render/terminal.ts';
import { singleLine } from '../log/wording.ts';

const maxShownChars = 400;

const indented = (text: string): string => escapeControls(text.trimEnd()).replace(/^(?=.)/gm, '    ');
const brief = (text: string): string =>
  singleLine(text.length > maxShownChars ? `${text.slice(0, maxShownChars)}…` : text);

function neutralMeaning(kind: EventKind): string {
  if (kind === 'before-tool') return "The call goes on to the host's own permission flow.";
  if (kind === 'prompt') return 'The prompt goes to the model.';
  return kind === 'stop' ? 'The turn ends.' : 'The host carries on.';
}

function meanings({ deny, ask, followUp, context, note }: Outcome, kind: EventKind): string[] {
  const refused = kind === 'prompt' ? 'Blocked. The person is told:' : 'Denied. The agent is told:';
  const parts: [string, string | undefined][] = [
    [colors.red(refused), deny],
    [colors.yellow('Asked. The person decides, and is shown:'), ask],
    [colors.red('Follow-up. The agent is sent back with:'), followUp],
    [colors.green('Context. The model is given:'), context],
    [colors.yellow('Note. The person is shown:'), note],
  ];
  const said = parts.flatMap(([title, text]) => (text ? [`${title}\n${indented(text)}`] : []));
  return deny || ask || followUp
    ? said
    : [...said, `${said.length > 0 ? '' : `${colors.green('Neutral.')} `}${neutralMeaning(kind)}`];
}

export function explain(host: Host, kind: EventKind, run: HookRun): void {
  const { command, cwd, env, payload, stdout, stderr, exitCode, ms, outcome, failure } = run;
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const rows = [
    ['Command', singleLine(command)],
    ['Folder', singleLine(cwd)],
    ['Variables', singleLine(variables.join(' ')) || 'none'],
    ['Payload', brief(JSON.stringify(payload))],
    ['Answer', brief(stdout.trim()) || 'none'],
    ['Exit code', `${exitCode ?? 'none'}, after ${duration(ms)}`],
  ];
  print(columns(rows.map(([label = '', text = '']) => [colors.dim(label), text])));
  if (stderr.trim()) print(`\nOn stderr, which ${host.title} keeps only in its hook log:\n${indented(stderr)}`);
  if (outcome) print(`\n${meanings(outcome, kind).join('\n\n')}`);
  else print(`\n${colors.red('The hook failed:')} ${failure}. Run \`turngate doctor\`.`);
}
