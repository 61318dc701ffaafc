// Every key of the schema at once, so that a new key is covered without being named here.
import { toJsonSchema } from '@valibot/to-json-schema';
import { expect, test } from 'vitest';
import { resolveConfig } from '../../src/config/config.ts';
import { keyTable } from '../../src/config/keys.ts';
import { configuredCommands, markedValues } from '../../src/config/marked-values.ts';
import { configSchema } from '../../src/config/schema.ts';
import { untrustedConfig } from '../../src/config/untrusted.ts';

const schema = toJsonSchema(configSchema, { ignoreActions: ['check', 'raw_check'] });

function longForm(node) {
  const inner = node.anyOf?.at(-1) ?? node.items ?? node.additionalProperties;
  return inner ? longForm(inner) : node;
}

/** A config with every key set. Each text says whose it is and where it stands. */
function everyKey(owner, node = schema, path = owner) {
  if (node.anyOf) return everyKey(owner, node.anyOf.at(-1), path);
  if (node.items) return (node.items.anyOf ?? [node.items]).map((form) => everyKey(owner, form, path));
  if (node.additionalProperties)
    return Object.fromEntries(
      node.additionalProperties.anyOf.map((form, index) => [`${owner}${index}`, everyKey(owner, form, path)]),
    );
  if (node.properties)
    return Object.fromEntries(
      Object.entries(node.properties).map(([key, inner]) => [key, everyKey(owner, inner, `${path}.${key}`)]),
    );
  return path;
}

const keysOf = (config, owner) =>
  [...new Set(JSON.stringify(config).match(new RegExp(`(?<="${owner}\\.)[^"]+`, 'g')))].sort();

test('the table has exactly the keys of the schema, and the schema names its defaults', () => {
  const compare = (table, { properties = {} }) => {
    expect(Object.keys(table).sort()).toEqual(Object.keys(properties).sort());
    for (const [key, node] of Object.entries(properties)) {
      const { keys, named, default: value } = table[key];
      expect(Boolean(named), key).toBe(Boolean(node.additionalProperties));
      if (!keys && value !== undefined && !Array.isArray(value))
        expect(node.description).toContain(`Default: ${JSON.stringify(value)}.`);
      compare(keys ?? {}, longForm(node));
    }
  };
  compare(keyTable, schema);
});

test('an untrusted project adds its denials, and changes nothing else', () => {
  const config = untrustedConfig({}, everyKey('project'));
  expect(keysOf(config, 'project')).toEqual([
    'guard.commands.action',
    'guard.commands.deny',
    'guard.domains.allow',
    'guard.domains.deny',
    'guard.paths.action',
    'guard.paths.deny',
    'guard.paths.match',
    'guard.tools',
    'guard.tools.action',
    'guard.tools.deny',
  ]);
  expect({ ...config, guard: undefined }).toEqual({ ...resolveConfig({}, {}), guard: undefined });
});

test('in an untrusted folder the personal rules hold, and nothing runs or is read', () => {
  const config = untrustedConfig(everyKey('personal'), everyKey('project'));
  const active = markedValues(config, 'runs-command', 'picks-program', 'uses-project');
  expect(active.filter(({ value }) => value !== false && value.length > 0)).toEqual([]);
  expect(config.guard.domains.allow).toEqual(['personal.guard.domains.allow']);
  expect(keysOf(config, 'personal')).toEqual(
    expect.arrayContaining([
      'context.text',
      'guard.off',
      'guard.paths.reason',
      'prompt.require.match',
      'audit.enabled',
    ]),
  );
});

test.each([
  [false, true, 'on'],
  [false, { off: ['git-clean'] }, 'on'],
  [true, false, 'on'],
  [undefined, false, 'unset'],
])('a personal guard of %j and an untrusted one of %j give %s', (mine, theirs, state) => {
  const { guard } = untrustedConfig(mine === undefined ? {} : { guard: mine }, { guard: theirs });
  expect(guard).toMatchObject({ state, off: [] });
});

test('the commands are found in the long and the short form', () => {
  const commands = configuredCommands(resolveConfig({}, everyKey('project')));
  expect(commands.map(({ key, command, check }) => [key, command, check?.name])).toEqual([
    ['checks.project0', 'project.checks', 'project0'],
    ['checks.project1', 'project.checks.run', 'project1'],
    ['edit[0].format', 'project.edit.format', undefined],
    ['edit[0].check', 'project.edit.check', undefined],
    ['context.run', 'project.context.run', undefined],
  ]);
});
