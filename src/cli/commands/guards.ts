import { isGuardOn } from '../../guard/judge.ts';
import { guards } from '../../guard/packs/index.ts';
import { colors, columns, print, printJson } from '../../render/terminal.ts';
import type { Command } from '../command.ts';
import { validProject } from '../current-project.ts';

export default {
  summary: 'List the built-in guards, with an example of what each stops',
  details:
    'Switch one off by naming it under "guard": { "off": [...] } in turngate.jsonc.\nUnder "ask" instead, it leaves the call to you.',
  options: { json: { help: 'Print the list as JSON' } },
  examples: ['turngate guards'],
  run({ has }) {
    const policy = { config: validProject().config.guard };
    const listed = guards.map((guard) => ({
      name: guard.name,
      on: isGuardOn(guard, policy),
      action: policy.config.ask.includes(guard.name) ? 'ask' : (guard.action ?? 'deny'),
      stops: guard.stops,
      example: guard.example,
    }));
    if (has('json')) printJson({ guards: listed });
    else
      print(
        columns(
          listed.flatMap(({ name, on, action, stops, example }) => [
            [colors.bold(name), on ? colors.green(action === 'ask' ? 'asks' : 'on') : colors.yellow('off'), stops],
            ['', '', colors.dim(`$ ${example}`)],
          ]),
        ),
      );
    return 0;
  },
} satisfies Command;
