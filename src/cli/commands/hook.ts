import { hosts } from '../../hosts/index.ts';
import { type Command, UsageError } from '../command.ts';

/** Only its help is here: the entry hands `turngate hook` to a bundle of its own. */
export default {
  summary: 'Answer one event from a host; this is what the installed lines run',
  words: '<host> [<event>]',
  details: `Reads the payload on stdin, prints one JSON answer and always exits 0.\nHosts: ${hosts.map(({ id }) => id).join(', ')}. <event> is the host's own name; without it the payload's is used.`,
  options: {
    'fail-closed': { help: 'Deny a tool call that cannot be judged' },
    user: { help: "The line is in the user's settings: run a project's commands only once it is trusted" },
  },
  examples: [`echo '{"status":"completed","loop_count":0}' | turngate hook cursor stop`],
  run() {
    throw new UsageError('"hook" must be the first argument.');
  },
} satisfies Command;
