/**
 * What each config key does, and its default. This is plain data, because a hook needs it without loading the
 * validator. The type checker holds it to schema.ts: a key that is missing here does not compile.
 */
import type { ConfigFile } from './schema.ts';

export type Mark =
  /** The value is a shell command. */
  | 'runs-command'
  /** The value chooses a program that is started. */
  | 'picks-program'
  /** turngate starts git or reads the project's files for it. */
  | 'uses-project'
  /** The value, or the file that it names, is sent to the agent. */
  | 'reaches-agent'
  /** Any value but the default takes a protection away. */
  | 'loosens'
  /** The project's value takes the place of a rule in the personal config. */
  | 'replaces-rule'
  /** It can only deny more. No other key is taken from a project that is not trusted. */
  | 'restricts'
  /** None of the above: a limit, a filter, or a section that only holds other keys. */
  | 'setting';

export interface KeyInfo {
  marks: [Mark, ...Mark[]];
  /** Filled in when neither file sets the key. */
  default?: unknown;
  /** What `turngate trust` says about a command or a loosened protection, where the key's name is not enough. */
  label?: string;
  /** The keys of the value, or of each of its items. */
  keys?: KeyTable;
  /** The value holds its items by name. */
  named?: true;
  /** The key that an item stands for when it is written as plain text. */
  shorthand?: string;
}

export type KeyTable = Record<string, KeyInfo>;

/** The object form of a value, or of the items that it lists or names. */
type LongForm<Value> = Value extends (infer Item)[]
  ? LongForm<Item>
  : Value extends object
    ? string extends keyof Value
      ? LongForm<Value[keyof Value]>
      : Value
    : never;

type TableFor<Section> = {
  [Key in keyof Section]-?: Omit<KeyInfo, 'default' | 'keys'> & {
    default?: Section[Key];
  } & ([LongForm<Section[Key]>] extends [never] ? unknown : { keys: TableFor<LongForm<Section[Key]>> });
};

export const configKeys = {
  $schema: { marks: ['setting'] },
  checks: {
    marks: ['uses-project'],
    named: true,
    shorthand: 'run',
    keys: {
      run: { marks: ['runs-command'], label: 'check' },
      cwd: { marks: ['setting'] },
      allow: { marks: ['setting'] },
      exists: { marks: ['uses-project'] },
      inputs: { marks: ['setting'] },
      outputs: { marks: ['setting'] },
      after: { marks: ['setting'], default: [] },
      heavy: { marks: ['setting'] },
      early: { marks: ['setting'] },
      narrow: { marks: ['setting'] },
      when: { marks: ['setting'] },
      timeout: { marks: ['setting'] },
      format: { marks: ['setting'] },
      drift: { marks: ['setting'] },
      isolated: { marks: ['setting'] },
      offline: { marks: ['setting'] },
      scope: { marks: ['setting'] },
    },
  },
  stop: {
    marks: ['setting'],
    keys: {
      maxRepairs: { marks: ['setting'], default: 5 },
      onError: { marks: ['setting'], default: 'skip' },
      skipHeavyAfter: { marks: ['setting'], default: 3 },
      beforeCommit: { marks: ['setting'] },
      weakenings: { marks: ['setting'], default: 'repair' },
      preexisting: { marks: ['setting'], default: 'ignore' },
      timeout: { marks: ['setting'], default: 600 },
    },
  },
  edit: {
    marks: ['uses-project'],
    keys: {
      files: { marks: ['setting'], default: ['**'] },
      cwd: { marks: ['setting'] },
      format: { marks: ['runs-command'], label: 'format an edited file' },
      check: { marks: ['runs-command'], label: 'check an edited file' },
      timeout: { marks: ['setting'], default: 20 },
    },
  },
  guard: {
    marks: ['loosens'],
    label: 'switched off',
    default: true,
    keys: {
      off: { marks: ['loosens'], default: [] },
      ask: { marks: ['loosens'], default: [] },
      commands: {
        marks: ['restricts'],
        default: [],
        keys: {
          deny: { marks: ['restricts'] },
          reason: { marks: ['reaches-agent'] },
          action: { marks: ['restricts'] },
        },
      },
      paths: {
        marks: ['restricts'],
        default: [],
        keys: {
          deny: { marks: ['restricts'] },
          match: { marks: ['restricts'] },
          reason: { marks: ['reaches-agent'] },
          action: { marks: ['restricts'] },
        },
      },
      domains: {
        marks: ['restricts'],
        keys: {
          deny: { marks: ['restricts'] },
          allow: { marks: ['restricts', 'replaces-rule'] },
          action: { marks: ['restricts'] },
        },
      },
      tools: {
        marks: ['restricts'],
        shorthand: 'deny',
        keys: {
          deny: { marks: ['restricts'] },
          reason: { marks: ['reaches-agent'] },
          action: { marks: ['restricts'] },
        },
      },
    },
  },
  context: {
    marks: ['setting'],
    keys: {
      text: { marks: ['reaches-agent'] },
      files: { marks: ['uses-project', 'reaches-agent'], default: [] },
      pointers: { marks: ['uses-project', 'reaches-agent'], default: [] },
      run: { marks: ['runs-command'], label: 'context for a new chat' },
      maxChars: { marks: ['setting'], default: 4000 },
      timeout: { marks: ['setting'], default: 5 },
    },
  },
  node: { marks: ['picks-program'], label: 'the Node for these' },
  prompt: {
    marks: ['setting'],
    keys: {
      require: {
        marks: ['replaces-rule'],
        default: [],
        keys: { match: { marks: ['setting'] }, message: { marks: ['reaches-agent'] }, every: { marks: ['setting'] } },
      },
      secrets: { marks: ['loosens'], default: 'block' },
      first: { marks: ['reaches-agent'] },
    },
  },
  reply: {
    marks: ['setting'],
    keys: {
      require: {
        marks: ['replaces-rule'],
        default: [],
        keys: {
          match: { marks: ['reaches-agent'] },
          message: { marks: ['reaches-agent'] },
          action: { marks: ['setting'] },
        },
      },
      remind: {
        marks: ['uses-project', 'replaces-rule'],
        default: [],
        keys: {
          when: { marks: ['setting'] },
          update: { marks: ['reaches-agent'] },
          message: { marks: ['reaches-agent'] },
          action: { marks: ['setting'] },
        },
      },
      forbidWrites: {
        marks: ['uses-project', 'replaces-rule'],
        default: [],
        shorthand: 'match',
        keys: { match: { marks: ['setting'] }, message: { marks: ['reaches-agent'] }, action: { marks: ['setting'] } },
      },
    },
  },
  subagents: {
    marks: ['setting'],
    keys: {
      deny: { marks: ['replaces-rule'], default: [] },
      max: { marks: ['replaces-rule'] },
      context: { marks: ['reaches-agent'] },
      verify: { marks: ['uses-project'], default: false },
    },
  },
  audit: {
    marks: ['setting'],
    keys: {
      enabled: { marks: ['loosens'], default: true, label: 'no log is kept' },
      thoughts: { marks: ['loosens'], default: false, label: "the agent's reasoning is logged" },
    },
  },
} satisfies TableFor<ConfigFile>;

/** The same table without its exact type, for code that treats all keys alike. */
export const keyTable: KeyTable = configKeys;

type SectionName = Exclude<keyof ConfigFile, '$schema' | 'node'>;
type KeysOf<Name extends SectionName> = (typeof configKeys)[Name]['keys'];
type KeysWithDefault<Table> = { [Key in keyof Table]: 'default' extends keyof Table[Key] ? Key : never }[keyof Table];

/** A section as it is written, or one item of `checks` or `edit`. */
export type Section<Name extends SectionName> = LongForm<ConfigFile[Name]>;
export type WithDefaults<Name extends SectionName> = Section<Name> &
  Required<Pick<Section<Name>, KeysWithDefault<KeysOf<Name>> & keyof Section<Name>>>;

/** The section's defaults, with each layer's values over them in turn. */
export function withDefaults<Name extends SectionName>(
  name: Name,
  ...layers: (Section<Name> | undefined)[]
): WithDefaults<Name> {
  const section: Record<string, unknown> = {};
  const keys: KeyTable = configKeys[name].keys;
  for (const key in keys) if (keys[key]?.default !== undefined) section[key] = keys[key].default;
  return Object.assign(section, ...layers);
}
