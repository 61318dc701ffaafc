import { isGuardOn } from '../../guard/judge.ts';
import { guards } from '../../guard/packs/index.ts';
import { colors, columns, print, printJson } from '../../render/terminal.ts';
import type { Command } from '../command.ts';
import { validProject } from '../current-project.ts';

export default {
  summary: 'List the built-in guards, with an example of what each denies',
  details: 'Switch one off by naming it under "guard": { "off": [...] } in turngate.jsonc.',
  options: { json: { help: 'Print the list as JSON' } },
  examples: ['turngate guards'],
  run({ has }) {
    const policy = { config: validProject().config.guard };
    const listed = guards.map((guard) => ({
      name: guard.name,
      on: isGuardOn(guard, policy),
      stops: guard.stops,
      example: guard.example,
    }));
    if (has('json')) printJson({ guards: listed });
    else
      print(
        columns(
          listed.flatMap(({ name, on, stops, example }) => [
            [colors.bold(name), on ? colors.green('on') : colors.yellow('off'), stops],
            ['', '', colors.dim(`$ ${example}`)],
          ]),
        ),
      );
    return 0;
  },
} satisfies Command;
