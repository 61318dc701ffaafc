import { realpathSync } from 'node:fs';
import { FileSystemView } from '../../guard/file-system.ts';
import { judge } from '../../guard/judge.ts';
import { colors, columns, escapeControls, print, printJson } from '../../render/terminal.ts';
import { activeNap } from '../../state/nap.ts';
import { type Command, UsageError } from '../command.ts';
import { validProject } from '../current-project.ts';
import { describeEffects } from '../test/describe-effects.ts';

export default {
  summary: "Show a shell command's effects and the guard's verdict, without running it",
  words: '"<command>"',
  details: 'Exits 0 if the guard would stay neutral, and 1 if it would deny or ask.',
  options: { json: { help: 'Print the verdict and the effects as JSON' } },
  examples: ['turngate test "git reset --hard"', "turngate test --json 'cd ~ && rm -rf *'"],
  async run({ words, has }) {
    const [command] = words;
    if (!command || words.length > 1)
      throw new UsageError('test takes one command, in quotes: turngate test "git reset --hard"');
    const { root, config } = validProject();
    const view = new FileSystemView(root, []);
    const cwd = realpathSync.native(process.cwd());
    const policy = { config: config.guard };
    const { objection, limit, ...found } = await judge({ kind: 'shell', name: 'shell', command }, cwd, view, policy);
    const effects = describeEffects(found.effects, view);
    const nap = activeNap();
    const paused = Boolean(objection && nap && (nap.all || objection.rule === 'self-protection'));

    if (has('json')) {
      printJson({
        verdict: objection ? 'denied' : 'neutral',
        action: objection?.decision.kind ?? null,
        rule: objection?.rule ?? null,
        reason: objection?.decision.message ?? null,
        limit: limit ?? null,
        effects,
      });
    } else {
      if (effects.length > 0)
        print(
          columns(
            effects.map(({ kind, subject }) => [colors.dim(kind), escapeControls(subject)]),
            '  ',
          ),
        );
      print(
        objection
          ? `${objection.decision.kind === 'ask' ? colors.yellow('asked') : colors.red('denied')}\n${escapeControls(objection.decision.message)}`
          : `${colors.green('neutral')}: the host's own permissions decide.`,
      );
      if (limit && !objection) print(`Not all of it was judged: ${limit}. Under --fail-closed it is denied.`);
      if (paused) print('A nap is on, so an agent would get through until it ends (turngate wake).');
    }
    return objection ? 1 : 0;
  },
} satisfies Command;
