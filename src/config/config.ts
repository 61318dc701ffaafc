/** The config that jobs see: personal and project files merged, shorthands spelled out, defaults filled in. */
import { defaults } from './defaults.ts';
import type { ConfigFile } from './schema.ts';

type Section<Key extends keyof ConfigFile> = Exclude<ConfigFile[Key], undefined | boolean>;
type Filled<Value, Key extends keyof Value> = Value & Required<Pick<Value, Key>>;

export type Check = Filled<Exclude<Section<'checks'>[string], string>, 'after'> & { name: string };
export type EditRule = Filled<Section<'edit'>[number], 'files' | 'timeout'>;

export interface GuardConfig extends Required<Pick<Section<'guard'>, 'off' | 'commands' | 'paths'>> {
  /** `unset` wires no hook line for the guard, but a line that does fire still meets the built-in guards. */
  state: 'on' | 'off' | 'unset';
  /** An empty `allow` sets no limit. */
  domains: { deny: string[]; allow: string[] };
  tools: { deny: string; reason?: string }[];
}

export interface ReplyConfig extends Required<Pick<Section<'reply'>, 'require' | 'remind'>> {
  forbidWrites: Exclude<NonNullable<Section<'reply'>['forbidWrites']>[number], string>[];
}

export interface Config {
  checks: Check[];
  stop: Required<Section<'stop'>>;
  node?: string;
  edit: EditRule[];
  guard: GuardConfig;
  context?: Filled<Section<'context'>, 'files' | 'pointers' | 'timeout' | 'maxChars'>;
  prompt: Filled<Section<'prompt'>, 'secrets' | 'require'>;
  reply: ReplyConfig;
  subagents: Filled<Section<'subagents'>, 'deny' | 'verify'>;
  audit: Required<Section<'audit'>>;
}

export function guardSection(file: ConfigFile): Section<'guard'> {
  return typeof file.guard === 'object' ? file.guard : {};
}

/** The project's values win key by key. The guard's lists add up, so that neither file drops the other's rules. */
export function resolveConfig(personal: ConfigFile, project: ConfigFile): Config {
  const context = (personal.context ?? project.context) && { ...personal.context, ...project.context };
  const reply = { require: [], remind: [], forbidWrites: [], ...personal.reply, ...project.reply };
  return {
    checks: Object.entries({ ...personal.checks, ...project.checks }).map(([name, check]) => ({
      name,
      after: [],
      ...(typeof check === 'string' ? { run: check } : check),
    })),
    stop: { ...defaults.stop, ...personal.stop, ...project.stop },
    node: project.node ?? personal.node,
    edit: (project.edit ?? personal.edit ?? []).map((rule) => ({ files: ['**'], ...defaults.edit, ...rule })),
    guard: resolveGuard(personal, project),
    context: context && { files: [], pointers: [], ...defaults.context, ...context },
    prompt: { require: [], ...defaults.prompt, ...personal.prompt, ...project.prompt },
    reply: {
      ...reply,
      forbidWrites: reply.forbidWrites.map((rule) => (typeof rule === 'string' ? { match: [rule] } : rule)),
    },
    subagents: { deny: [], verify: false, ...personal.subagents, ...project.subagents },
    audit: { ...defaults.audit, ...personal.audit, ...project.audit },
  };
}

function resolveGuard(personal: ConfigFile, project: ConfigFile): GuardConfig {
  const [mine, theirs] = [guardSection(personal), guardSection(project)];
  const both = <Item>(first: Item[] = [], second: Item[] = []): Item[] => [...first, ...second];
  const switched = project.guard ?? personal.guard;
  return {
    state: switched === undefined ? 'unset' : switched ? 'on' : 'off',
    off: both(
      mine.off,
      theirs.off?.filter((name) => name !== 'self-protection'),
    ),
    commands: both(mine.commands, theirs.commands),
    paths: both(mine.paths, theirs.paths),
    domains: {
      deny: both(mine.domains?.deny, theirs.domains?.deny),
      allow: theirs.domains?.allow ?? mine.domains?.allow ?? [],
    },
    tools: both(mine.tools, theirs.tools).map((rule) => (typeof rule === 'string' ? { deny: rule } : rule)),
  };
}
