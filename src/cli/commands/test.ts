import { realpathSync } from 'node:fs';
import { assess, denialText } from '../../guard/assess.ts';
import { Place } from '../../guard/place.ts';
import { hookSettingsFiles } from '../../hosts/index.ts';
import { colors, columns, escapeControls, print, printJson } from '../../render/terminal.ts';
import { activeNap } from '../../state/nap.ts';
import { type Command, UsageError } from '../command.ts';
import { validProject } from '../current-project.ts';
import { describeEffects } from '../test/describe-effects.ts';

export default {
  summary: "Show a shell command's effects and the guard's verdict, without running it",
  words: '"<command>"',
  details: 'Exits 0 if the guard would stay neutral, and 1 if it would deny.',
  options: { json: { help: 'Print the verdict and the effects as JSON' } },
  examples: ['turngate test "git reset --hard"', "turngate test --json 'cd ~ && rm -rf *'"],
  async run({ words, has }) {
    const [command] = words;
    if (!command || words.length > 1)
      throw new UsageError('test takes one command, in quotes: turngate test "git reset --hard"');
    const { root, config } = validProject();
    const place = new Place(root, [], () => hookSettingsFiles(root));
    const cwd = realpathSync.native(process.cwd());
    const policy = { config: config.guard, napping: false };
    const { denial, limit, ...found } = await assess({ kind: 'shell', name: 'shell', command }, cwd, place, policy);
    const effects = describeEffects(found.effects, place);
    const nap = activeNap();
    const paused = Boolean(denial && nap && (nap.all || denial.rule === 'self-protection'));

    if (has('json')) {
      const reason = denial ? denialText(denial) : null;
      printJson({
        verdict: denial ? 'denied' : 'neutral',
        rule: denial?.rule ?? null,
        reason,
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
        denial
          ? `${colors.red('denied')}\n${escapeControls(denialText(denial))}`
          : `${colors.green('neutral')}: the host's own permissions decide.`,
      );
      if (limit && !denial) print(`Not all of it was judged: ${limit}. Under --fail-closed it is denied.`);
      if (paused) print('A nap is on, so an agent would get through until it ends (turngate wake).');
    }
    return denial ? 1 : 0;
  },
} satisfies Command;
