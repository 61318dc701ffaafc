import fs from 'node:fs';
import path from 'node:path';
import { transformSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { parseAst } from 'vitest/node';
import { ecosystems } from '../src/ecosystems/registry.ts';
import { callers, hosts } from '../src/hosts/index.ts';
import { profiles } from '../src/hosts/registry.ts';
import { checkout } from './support/scratch.js';

const src = path.join(checkout, 'src');
const sources = fs
  .readdirSync(src, { recursive: true })
  .map((name) => name.replaceAll('\\', '/'))
  .filter((name) => name.endsWith('.ts') && !name.endsWith('.d.ts'));
const partOf = (file) => file.split('/')[0].replace('.ts', '');

/** The table in ARCHITECTURE.md is the rule. */
const allowed = Object.fromEntries(
  [
    ...fs
      .readFileSync(path.join(checkout, 'ARCHITECTURE.md'), 'utf8')
      .matchAll(/^\| `src\/(\w+)(?:\/|\.ts)` +\|[^|]+\|([^|]+)\|$/gm),
  ].map(([, part, imports]) => [part, imports.includes('everything') ? undefined : (imports.match(/\w+/g) ?? [])]),
);

const imports = sources.flatMap((file) =>
  [
    ...fs
      .readFileSync(path.join(src, file), 'utf8')
      .matchAll(/(?:^(?:import|export|\})[^'\n]*from |\bimport\(|(?<!['"`].*)\brequire\()'([^']+)'/gm),
  ].map(([, target]) => ({
    file,
    target: target.startsWith('.') ? path.posix.join(path.posix.dirname(file), target) : target,
    own: target.startsWith('.'),
  })),
);
const offenders = (test) => imports.filter(test).map(({ file, target }) => `${file} imports ${target}`);

test('every part of the source is in the table', () => {
  expect(Object.keys(allowed).sort()).toEqual([...new Set(sources.map(partOf))].sort());
  expect(imports.length).toBeGreaterThan(sources.length);
});

test('imports go only in the directions of the table', () => {
  expect(
    offenders(
      ({ file, target, own }) =>
        own &&
        ![partOf(file), 'platform'].includes(partOf(target)) &&
        allowed[partOf(file)]?.includes(partOf(target)) === false,
    ),
  ).toEqual([]);
});

test('no job imports another', () => {
  const jobOf = (file) => /^jobs\/(\w+)\//.exec(file)?.[1];
  expect(
    offenders(({ file, target }) => file.startsWith('jobs/') && jobOf(target) && jobOf(target) !== jobOf(file)),
  ).toEqual([]);
});

test('the pure parts reach no file or process, and nothing reaches the network', () => {
  expect(
    offenders(
      ({ file, target }) =>
        ['effects', 'diagnostics', 'secrets'].includes(partOf(file)) && /^node:(?!path)/.test(target),
    ),
  ).toEqual([]);
  // To try whether a command can run offline, turngate opens a port on the loopback and has that command connect to it.
  expect([...new Set(offenders(({ target }) => /^(node:)?(net|tls|https?|http2|dns|dgram)$/.test(target)))]).toEqual([
    'exec/offline.ts imports node:net',
  ]);
});

/** A source as it runs: without comments, types, and imports that only bring types. */
const programOf = (text) => parseAst(transformSync(text, { loader: 'ts' }).code);
const programs = new Map(sources.map((file) => [file, programOf(fs.readFileSync(path.join(src, file), 'utf8'))]));

/** Imports that are loaded with the file. One behind `await import()` runs later, and cannot form such a cycle. */
const staticImportsOf = (file) =>
  programs
    .get(file)
    .body.flatMap(({ source }) => (source?.value.startsWith('.') ? path.posix.join(file, '..', source.value) : []))
    .filter((target) => programs.has(target));

function cyclesIn(files, importsOf) {
  const cycles = [];
  const done = new Set();
  const visit = (file, chain) => {
    if (chain.includes(file)) cycles.push([...chain.slice(chain.indexOf(file)), file].join(' -> '));
    else if (!done.has(file)) {
      for (const target of importsOf(file)) visit(target, [...chain, file]);
      done.add(file);
    }
  };
  for (const file of files) visit(file, []);
  return cycles;
}

test('no files import one another in a cycle', () => {
  expect(cyclesIn(['a'], (file) => ({ a: ['b'], b: ['c'], c: ['b'] })[file])).toEqual(['b -> c -> b']);
  expect(staticImportsOf('hosts/caller.ts')).toContain('hosts/registry.ts');
  expect(cyclesIn(sources, staticImportsOf)).toEqual([]);
});

/** Text for people may give an example, since no behaviour hangs on it: sentences, comments and a command's help. */
const isSentence = (text) => /(^|\s)(the|an?|is|are|in|of|to|not|from|as|has|with|and|or)\s/i.test(text);
const helpKeys = ['summary', 'details', 'examples', 'help'];

/** The strings, patterns and property names that a program works with. An import names its target's home openly. */
function valuesIn(node) {
  if (Array.isArray(node)) return node.flatMap(valuesIn);
  if (typeof node !== 'object' || node === null || node.source) return [];
  if (node.type === 'Property' && helpKeys.includes(node.key.name)) return [];
  if (node.regex) return [node.regex.pattern.replace(/\\[a-z]/gi, ' ').replaceAll('\\', '')];
  if (node.type === 'Literal') return typeof node.value === 'string' && !isSentence(node.value) ? [node.value] : [];
  if (node.type === 'TemplateLiteral') {
    const text = node.quasis.map(({ value }) => value.cooked).join(' ');
    return [...(isSentence(text) ? [] : [text]), ...valuesIn(node.expressions)];
  }
  const name = node.computed ? undefined : (node.property ?? node.key)?.name;
  return [...(name ? [name] : []), ...Object.values(node).flatMap(valuesIn)];
}

function namesAmong(values, names) {
  const patternOf = (name) => name.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replaceAll('*', '[\\w.-]*');
  return [...new Set(names)].filter((name) => {
    // Where turngate's own package is installed is no knowledge of the project's ecosystem.
    const pattern = new RegExp(`(?<![\\w.-])${patternOf(name)}(?![\\w-]|/\\S*turngate)`);
    return values.some((value) => pattern.test(value));
  });
}

/** These parts match what other programs print, so they have to spell those programs' words. */
const readsForeignText = (file) => ['diagnostics', 'secrets'].includes(partOf(file));

/** `homes` maps a folder to the names that belong there. A name that several have may be in each of them. */
const strayNames = (homes) =>
  sources.flatMap((file) => {
    if (readsForeignText(file)) return [];
    const own = homes.flatMap(([folder, names]) => (file.startsWith(folder) ? names : []));
    const foreign = homes.flatMap(([, names]) => names).filter((name) => !own.includes(name));
    return namesAmong(valuesIn(programs.get(file)), foreign).map((name) => `${file} names ${name}`);
  });

describe('knowledge stays in its folder', () => {
  test.each([
    ["if (id === 'codex') run();", true],
    ['const home = join(root, `.x/${name}/codex`);', true],
    ['const isAgent = /\\b(?:aider|codex)\\b/;', true],
    ['const table = { codex: 1 };', true],
    ['run(process.env.CODEX_HOME);', true],
    ['const isManifest = /package\\.json$/;', true],
    ['// As in codex.\nrun();', false],
    ["fail('The script is not in package.json.');", false],
    ["export default { examples: ['turngate install codex'] };", false],
    ["import { run } from '../codex/index.ts';\nrun();", false],
  ])('in %j a name is found: %s', (text, found) => {
    expect(namesAmong(valuesIn(programOf(text)), ['codex', 'CODEX_HOME', 'package.json']).length > 0).toBe(found);
  });

  test("a host's id, folder and variables", () => {
    const namesOf = ({ id, programs, projectVariable, folderVariables = [], files }) => {
      // A folder that the host shares with others, such as .github, is not named after it.
      const folders = ['project', 'user']
        .flatMap((scope) => files?.file(scope, '/').split(/[\\/]/) ?? [])
        .filter((folder) => folder.startsWith('.') && id.includes(folder.slice(1)));
      return [id, ...programs, ...folders, ...folderVariables, ...(projectVariable ? [projectVariable] : [])];
    };
    expect(strayNames(profiles.map((host) => [`hosts/${host.id}/`, namesOf(host)]))).toEqual([]);
  });

  test("an ecosystem's manifests, lockfiles and installed folders", () => {
    const namesOf = ({ manifests = [], lockfiles = [], nonSourceFolders = [] }) => [
      ...manifests,
      // A bare extension, such as *.lock, is not one ecosystem's.
      ...lockfiles.filter((name) => !name.startsWith('*')),
      // Folders such as `target` and `vendor` are ordinary words too.
      ...nonSourceFolders.filter((name) => /[._]/.test(name)),
    ];
    expect(strayNames(ecosystems.map((each) => [`ecosystems/${each.id}/`, namesOf(each)]))).toEqual([]);
  });

  test('every host folder is in the registry, with its installer and its simulator', () => {
    const having = (name) =>
      sources.flatMap((file) => new RegExp(`^hosts/([^/]+)/${name}\\.ts$`).exec(file)?.[1] ?? []);
    const idsOf = (list) => list.map(({ id }) => id);
    expect(idsOf(callers)).toEqual(idsOf(profiles));
    for (const [name, list] of Object.entries({ profile: profiles, index: profiles, install: hosts, simulate: hosts }))
      expect(having(name).sort(), name).toEqual(idsOf(list).sort());
  });

  test('only the commands import all hosts at once', () => {
    const importers = sources.filter((file) => staticImportsOf(file).includes('hosts/index.ts'));
    expect([...new Set(importers.map(partOf))].sort()).toEqual(['cli', 'install']);
  });
});
