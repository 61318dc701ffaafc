import { mayRead } from '../../guard/index.ts';
import { environmentOf } from '../../hosts/facts.ts';
import { hostNamed, hosts } from '../../hosts/index.ts';
import { buildPack } from '../../jobs/context/pack.ts';
import type { Abilities } from '../../protocol/event.ts';
import type { JobContext } from '../../protocol/job.ts';
import { escapeControls, isLive, print, printError, printJson } from '../../render/terminal.ts';
import { type Command, UsageError } from '../command.ts';
import { validProject } from '../current-project.ts';

function abilitiesOf(id: string | undefined): Abilities {
  const unlimited = Number.POSITIVE_INFINITY;
  if (id === undefined)
    return { events: [], denyAt: [], contextAt: [], noteAt: [], maxFollowUp: unlimited, maxContext: unlimited };
  const host = hostNamed(id);
  if (host) return host.abilities;
  throw new UsageError(`"${id}" is not a host. The hosts are ${hosts.map((known) => known.id).join(', ')}.`);
}

export default {
  summary: 'Print what a new chat is told, and its size',
  details: 'Runs context.run. The text goes to stdout; its size and any problems go to stderr.',
  options: {
    host: { help: "Also keep to this host's own size limit", value: 'host' },
    json: { help: 'Print text, chars, maxChars, cut and problems as JSON' },
  },
  examples: ['turngate context', 'turngate context --host claude-code --json'],
  async run({ has, value }) {
    const abilities = abilitiesOf(value('host'));
    const { root, config } = validProject();
    const deadline = Number.POSITIVE_INFINITY;
    const context: JobContext = {
      root,
      config,
      trusted: true,
      abilities,
      environment: environmentOf(process.env),
      deadline,
      trace: () => {},
    };
    const { text, budget, cut, problems } = await buildPack(context, 'session-start', (path) =>
      mayRead(path, { root, config: config.guard }),
    );
    if (has('json')) printJson({ text, chars: text.length, maxChars: budget, cut, problems });
    else if (!config.context) printError('Nothing is sent: turngate.jsonc has no "context".');
    else {
      if (text) print(isLive ? escapeControls(text) : text);
      printError(`\n${text.length} of ${budget} characters, about ${Math.ceil(text.length / 4)} tokens.`);
      for (const problem of problems) printError(escapeControls(problem));
      const strict = hosts.filter((host) => host.abilities.maxContext < text.length).map(({ title }) => title);
      if (strict.length > 0) printError(`It is cut further for ${strict.join(', ')}: see --host.`);
    }
    return 0;
  },
} satisfies Command;
