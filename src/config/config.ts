/** The config that jobs see: personal and project files merged, shorthands spelled out, defaults filled in. */
import { type Section, type WithDefaults, withDefaults } from './keys.ts';
import type { ConfigFile } from './schema.ts';

export type Check = WithDefaults<'checks'> & {
  name: string;
  /** The database files for whose sake it is isolated in one run. */
  keptFrom?: string[];
};
export type EditRule = WithDefaults<'edit'>;

export interface GuardConfig extends Omit<WithDefaults<'guard'>, 'domains' | 'tools'> {
  /** With `unset`, no hook is installed for the guard, but one that fires anyway applies the built-in guards. */
  state: 'on' | 'off' | 'unset';
  /** An empty `allow` sets no limit. */
  domains: { deny: string[]; allow: string[]; action?: 'deny' | 'ask' };
  tools: { deny: string; reason?: string; action?: 'deny' | 'ask' }[];
}

export interface ReplyConfig extends Omit<WithDefaults<'reply'>, 'forbidWrites'> {
  forbidWrites: Exclude<NonNullable<Section<'reply'>['forbidWrites']>[number], string>[];
}

export interface Config {
  checks: Check[];
  stop: WithDefaults<'stop'>;
  node?: string;
  edit: EditRule[];
  guard: GuardConfig;
  context?: WithDefaults<'context'>;
  prompt: WithDefaults<'prompt'>;
  reply: ReplyConfig;
  subagents: WithDefaults<'subagents'>;
  audit: WithDefaults<'audit'>;
}

export function guardSection(file: ConfigFile): Section<'guard'> {
  return typeof file.guard === 'object' ? file.guard : {};
}

/** The project's values win key by key. The guard's lists add up, so that neither file drops the other's rules. */
export function resolveConfig(personal: ConfigFile, project: ConfigFile): Config {
  const reply = withDefaults('reply', personal.reply, project.reply);
  return {
    checks: Object.entries({ ...personal.checks, ...project.checks }).map(([name, check]) => ({
      name,
      ...withDefaults('checks', typeof check === 'string' ? { run: check } : check),
    })),
    stop: withDefaults('stop', personal.stop, project.stop),
    node: project.node ?? personal.node,
    edit: (project.edit ?? personal.edit ?? []).map((rule) => withDefaults('edit', rule)),
    guard: resolveGuard(personal, project),
    context: (personal.context ?? project.context) && withDefaults('context', personal.context, project.context),
    prompt: withDefaults('prompt', personal.prompt, project.prompt),
    reply: {
      ...reply,
      forbidWrites: reply.forbidWrites.map((rule) => (typeof rule === 'string' ? { match: [rule] } : rule)),
    },
    subagents: withDefaults('subagents', personal.subagents, project.subagents),
    audit: withDefaults('audit', personal.audit, project.audit),
  };
}

function resolveGuard(personal: ConfigFile, project: ConfigFile): GuardConfig {
  const [mine, theirs] = [guardSection(personal), guardSection(project)];
  const both = <Item>(first: Item[] = [], second: Item[] = []): Item[] => [...first, ...second];
  const domains = [mine.domains, theirs.domains].filter((rule) => rule !== undefined);
  const switched = project.guard ?? personal.guard;
  return {
    ...withDefaults('guard', mine, theirs),
    state: switched === undefined ? 'unset' : switched ? 'on' : 'off',
    off: both(
      mine.off,
      theirs.off?.filter((name) => name !== 'self-protection'),
    ),
    ask: both(
      mine.ask,
      theirs.ask?.filter((name) => name !== 'self-protection'),
    ),
    commands: both(mine.commands, theirs.commands),
    paths: both(mine.paths, theirs.paths),
    domains: {
      deny: both(mine.domains?.deny, theirs.domains?.deny),
      allow: theirs.domains?.allow ?? mine.domains?.allow ?? [],
      // The two lists become one, so one file's "ask" must not soften the other's denial.
      ...(domains.length > 0 && domains.every(({ action }) => action === 'ask') && { action: 'ask' }),
    },
    tools: both(mine.tools, theirs.tools).map((rule) => (typeof rule === 'string' ? { deny: rule } : rule)),
  };
}

/** Whether a job needs to know what a turn changed. */
export function needsSnapshots({ checks, edit, reply }: Config): boolean {
  return checks.length + reply.forbidWrites.length + reply.remind.length > 0 || edit.some(({ format }) => format);
}

export const checksAtStop = ({ checks }: Config): Check[] => checks.filter(({ when }) => when !== 'commit');

export const checksAtCommit = ({ checks, stop }: Config): Check[] =>
  checks.filter(({ when }) => when === 'commit' || stop.beforeCommit);

/** A check cannot run early without those that it runs after. */
export function earlyChecks({ checks }: Config): Check[] {
  const isEarly = ({ early, after }: Check): boolean =>
    Boolean(early) && checks.every((other) => !after.includes(other.name) || isEarly(other));
  return checks.filter(isEarly);
}
