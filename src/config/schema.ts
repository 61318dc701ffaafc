/**
 * The shape of turngate.jsonc: it gives the types, the validation and the editors' JSON Schema. Each key also has a
 * row in keys.ts, which says what it does.
 */
import * as v from 'valibot';
import { formatNames } from './format-names.ts';
import { globProblem } from './globs.ts';
import { guardNames } from './guard-names.ts';
import { keyTable } from './keys.ts';

const defaultOf = (section: string, name: string): unknown => keyTable[section]?.keys?.[name]?.default;

function key<Schema extends v.GenericSchema>(schema: Schema, description: string, fallback?: unknown) {
  const text = fallback === undefined ? description : `${description} Default: ${JSON.stringify(fallback)}.`;
  return v.optional(v.pipe(schema, v.description(text)));
}

function validText(problemWith: (text: string) => string | undefined) {
  return v.pipe(
    v.string(),
    v.rawCheck<string>(({ dataset, addIssue }) => {
      if (!dataset.typed) return;
      const message = dataset.value.trim() === '' ? 'must not be empty' : problemWith(dataset.value);
      if (message) addIssue({ message });
    }),
  );
}

const text = validText(() => undefined);
/** In JSON, "C:\node" and "\bword" hold a line break and a backspace where a backslash was meant. */
const strayEscape = (source: string, strays: RegExp): string | undefined =>
  strays.test(source) ? 'holds a control character: a backslash inside quotes must be doubled' : undefined;
const path = validText((source) => strayEscape(source, /[\0-\x1f]/));
const folder = validText((source) =>
  /^(?:[/~]|[A-Za-z]:)|(?:^|\/)\.\.(?:\/|$)|\\/.test(source)
    ? 'must be a folder inside the project, relative to its root and written with "/"'
    : strayEscape(source, /[\0-\x1f]/),
);
const pattern = validText((source) => {
  try {
    new RegExp(source, 'm');
    return strayEscape(source, /\x08/);
  } catch (error) {
    return `is not a valid pattern (${(error as Error).message.split(': ').pop()})`;
  }
});
const glob = validText((source) => {
  const problem = globProblem(source);
  return problem ? `is not a valid glob: ${problem}` : strayEscape(source, /[\0-\x1f]/);
});
const domain = validText((name) =>
  /^(\*\.|\.)?[^\s/:@*]+$/.test(name) ? undefined : 'must be a host name such as "example.com", with no scheme or path',
);
const globs = v.array(glob);
const seconds = v.pipe(
  v.number(),
  v.gtValue(0, 'must be more than 0 seconds'),
  v.maxValue(86_400, 'must be at most 86400: the unit is seconds'),
);
const count = (least: number) =>
  v.pipe(v.number(), v.integer('must be a whole number'), v.minValue(least, `must be at least ${least}`));
const action = key(v.picklist(['warn', 'repair']), 'Tell the person, or send the agent back.', 'warn');
const reason = key(text, 'What the agent is told.');
const denyOrAsk = key(v.picklist(['deny', 'ask']), 'Refuse the call, or leave it to the person.', 'deny');

const check = v.pipe(
  v.strictObject({
    run: key(
      text,
      'The shell command. {files} stands for the changed files that match inputs, and {affected} for the arguments that limit Nx or Turborepo to the changes.',
    ),
    exists: key(path, 'A file that must be there and not empty.'),
    cwd: key(folder, 'The folder in which the command runs. Other paths stay relative to the root.'),
    allow: key(
      v.array(text),
      'Commands in its scripts that may run although they migrate, deploy, lose files or are denied.',
    ),
    inputs: key(globs, 'The files that the result depends on; the whole tree without it.'),
    outputs: key(
      globs,
      'The ignored files that it builds for later checks; any in its folder without it. If isolated with drift, the only files that count.',
    ),
    after: key(v.array(text), 'Checks that run first, and must have no new failure.'),
    heavy: key(v.boolean(), 'Late in a repair loop, wait until the other checks are green.', false),
    early: key(
      v.union([v.boolean(), v.literal('copy')], 'must be true, false or "copy"'),
      'Also run in the background while the agent works: in the working tree, or with "copy" in a copy of it.',
      false,
    ),
    narrow: key(v.boolean(), 'After a green run, give ESLint, Prettier, Vitest or Jest only the changed files.', false),
    when: key(v.picklist(['stop', 'commit']), "Run when a turn ends, or before the agent's commit or push.", 'stop'),
    timeout: key(seconds, 'Seconds before the command is ended; stop.timeout without it.'),
    format: key(v.picklist(formatNames), "The format of the command's output, where it is not recognised."),
    drift: key(
      v.boolean(),
      'Fail if running the command changes files; if isolated, without keeping the changes.',
      false,
    ),
    isolated: key(
      v.boolean(),
      'Always run in a copy of the working tree, so that none of your files change. Without it, tests do so while the project holds a database file.',
    ),
    offline: key(
      v.union([v.boolean(), v.literal('if-possible')], 'must be true, false or "if-possible"'),
      'Reach only the servers that the check starts itself. A machine that cannot do that skips the check, or with "if-possible" runs it as usual.',
      false,
    ),
    scope: key(
      v.picklist(['root', 'affected']),
      'Run once at the root, or in each affected workspace package.',
      'root',
    ),
  }),
  v.check(({ run, exists }) => (run === undefined) !== (exists === undefined), 'needs either "run" or "exists"'),
  v.check(
    ({ early, drift, isolated }) => !(early && drift) || isolated === true,
    'cannot be both "early" and "drift" unless it is "isolated", since it would change files while the agent works',
  ),
);

const stop = v.strictObject({
  maxRepairs: key(count(0), 'Follow-ups in one turn.', defaultOf('stop', 'maxRepairs')),
  onError: key(
    v.picklist(['skip', 'run']),
    'Whether to check a turn that ended in a host error.',
    defaultOf('stop', 'onError'),
  ),
  skipHeavyAfter: key(
    count(0),
    'From this repair on, heavy checks wait for the light ones.',
    defaultOf('stop', 'skipHeavyAfter'),
  ),
  beforeCommit: key(v.boolean(), "Run every check before the agent's commit or push as well.", false),
  weakenings: key(
    v.picklist(['repair', 'note', 'off']),
    'Name a weakened check to the agent and to you, only to you, or not at all.',
    defaultOf('stop', 'weakenings'),
  ),
  preexisting: key(
    v.picklist(['ignore', 'report']),
    'What to do with failures from before the turn.',
    defaultOf('stop', 'preexisting'),
  ),
  timeout: key(seconds, 'Seconds for all checks of one stop together.', defaultOf('stop', 'timeout')),
});

const editRule = v.pipe(
  v.strictObject({
    files: key(globs, 'The files that the rule is for; all without it.'),
    cwd: key(folder, 'The folder in which the commands run. files stays relative to the root.'),
    format: key(text, 'A command that rewrites {file} in place.'),
    check: key(text, 'A quick command whose findings on {file} go to the agent.'),
    timeout: key(seconds, 'Seconds for each command.', defaultOf('edit', 'timeout')),
  }),
  v.check((rule) => rule.format !== undefined || rule.check !== undefined, 'needs "format" or "check"'),
);

const guard = v.strictObject({
  off: key(v.array(v.picklist(guardNames)), 'Built-in guards to switch off.'),
  ask: key(v.array(v.picklist(guardNames)), 'Built-in guards that ask the person, and do not deny.'),
  commands: key(
    v.array(
      v.strictObject({
        deny: v.pipe(text, v.description('A program and its leading arguments.')),
        reason,
        action: denyOrAsk,
      }),
    ),
    'Commands to deny, matched after parsing.',
  ),
  paths: key(
    v.array(
      v.strictObject({
        deny: v.pipe(v.picklist(['read', 'write', 'all']), v.description('The kind of access to deny.')),
        match: v.pipe(globs, v.description('The files that the rule is for.')),
        reason,
        action: denyOrAsk,
      }),
    ),
    'Files that the agent may not read or write.',
  ),
  domains: key(
    v.strictObject({
      deny: key(v.array(domain), 'Hosts that may not be reached, subdomains included.'),
      allow: key(v.array(domain), 'If set, the only hosts that may be reached, subdomains included.'),
      action: denyOrAsk,
    }),
    'Hosts for fetch tools, curl and wget.',
  ),
  tools: key(
    v.array(
      v.union([
        text,
        v.strictObject({ deny: v.pipe(text, v.description("The tool's name.")), reason, action: denyOrAsk }),
      ]),
    ),
    'Tools to deny by name, MCP ones included; * is a wildcard.',
  ),
});

const context = v.strictObject({
  text: key(text, 'Text for every new chat.'),
  files: key(v.array(path), 'Files to send whole.'),
  pointers: key(v.array(path), 'Files to name, with their first heading.'),
  run: key(text, 'A command whose output is sent.'),
  timeout: key(seconds, 'Seconds for run.', defaultOf('context', 'timeout')),
  maxChars: key(count(200), 'The budget for the whole pack.', defaultOf('context', 'maxChars')),
});

const match = v.pipe(pattern, v.description('A JavaScript regular expression; ^ and $ match at each line.'));
const message = key(text, 'What to say when the rule is not met.');

const prompt = v.strictObject({
  secrets: key(
    v.picklist(['block', 'warn', 'off']),
    'What to do with a prompt that holds a secret.',
    defaultOf('prompt', 'secrets'),
  ),
  require: key(
    v.array(
      v.strictObject({
        match,
        message,
        every: key(v.boolean(), 'Hold every prompt to it, not only the first.', false),
      }),
    ),
    "Patterns that a conversation's first prompt must match.",
  ),
  first: key(text, "Text added to a conversation's first prompt."),
});

const reply = v.strictObject({
  require: key(
    v.array(v.strictObject({ match, message, action })),
    "Patterns that the agent's last message must match.",
  ),
  forbidWrites: key(
    v.array(v.union([glob, v.strictObject({ match: v.pipe(globs, v.description('The files.')), message, action })])),
    'Files that a turn must leave as they were.',
  ),
  remind: key(
    v.array(
      v.strictObject({
        when: v.pipe(globs, v.description('Files whose change calls for the update.')),
        update: v.pipe(path, v.description('The file to keep current.')),
        message,
        action,
      }),
    ),
    'Reminders to keep a memory or handoff file current.',
  ),
});

const subagents = v.strictObject({
  deny: key(v.array(text), 'Types of subagent that may not start.'),
  max: key(count(0), 'Subagents at once in one conversation.'),
  context: key(text, 'Text for each new subagent.'),
  verify: key(v.boolean(), 'Run the checks when a subagent stops.', false),
});

const audit = v.strictObject({
  enabled: key(v.boolean(), 'Keep the audit log.', defaultOf('audit', 'enabled')),
  thoughts: key(v.boolean(), 'Also log the reasoning text that a host offers, masked.', defaultOf('audit', 'thoughts')),
});

export const configSchema = v.strictObject({
  $schema: key(v.string(), 'The JSON Schema, for editors.'),
  checks: key(v.record(v.string(), v.union([text, check])), 'What must pass when a turn ends, by name.'),
  stop: key(stop, 'The repair loop.'),
  node: key(path, 'The Node binary, or its folder, that commands get.'),
  edit: key(v.array(editRule), 'What to run right after a file changes.'),
  guard: key(v.union([v.boolean(), guard]), 'Judge tool calls before they run.'),
  context: key(context, 'What a new chat is told.'),
  prompt: key(prompt, 'Rules for prompts.'),
  reply: key(reply, 'Rules for a finished turn.'),
  subagents: key(subagents, 'Rules for subagents.'),
  audit: key(audit, 'The audit log.'),
});

/** One config file, as written. */
export type ConfigFile = v.InferOutput<typeof configSchema>;
