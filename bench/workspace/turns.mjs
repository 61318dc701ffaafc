// The scripted session. A turn that breaks something has a `sign` that the complaint must hold, and a `repair`.
import { rewrite } from './workspace.mjs';

const source = (name, file) => `packages/${name}/src/${file}.ts`;
const append = (file, text) => (project) => rewrite(project, file, (before) => `${before}\n${text}\n`);
const replace = (file, from, to) => (project) => rewrite(project, file, (before) => before.replace(from, to));

const talk = { kind: 'talk' };
const docs = (file, text) => ({ kind: 'docs', work: append(file, text) });
const code = (name, file, helper) => ({
  kind: 'code',
  work: append(source(name, file), `export function ${helper}(count: number): number {\n  return count + 1\n}`),
});
/** No repair merely undoes the edit: a gate could answer that from its cache. */
const broken = (file, text, sign, [from, to]) => ({
  kind: 'break',
  work: append(file, text),
  sign,
  repair: replace(file, from, to),
});

const coreIndex = source('query-core', 'index');
const breakDependent = {
  kind: 'break',
  work: replace(coreIndex, /^ {2}hydrate,$/m, '  hydrate as restore,'),
  sign: "'hydrate'",
  repair: replace(coreIndex, '  hydrate as restore,', '  hydrate,\n  hydrate as restore,'),
};

const breakByDeleting = {
  kind: 'break',
  work: (project) => project.remove(source('query-sync-storage-persister', 'utils')),
  sign: "'./utils'",
  repair: (project) =>
    project.write({ [source('query-sync-storage-persister', 'utils')]: 'export const noop = (): any => undefined\n' }),
};

export const turns = [
  talk,
  code('query-core', 'utils', 'nextAttempt'),
  docs('README.md', 'Retries now count attempts.'),
  broken(source('table-core', 'utils'), "export const pageSize: number = 'ten'", 'TS2322', [
    "number = 'ten'",
    'number = 10',
  ]),
  talk,
  code('virtual-core', 'utils', 'nextLane'),
  talk,
  breakDependent,
  docs('packages/query-core/README.md', 'restore is another name for hydrate.'),
  code('query-persist-client-core', 'persist', 'nextVersion'),
  talk,
  talk,
  broken(source('virtual-core', 'utils'), 'export function inspect() {\n  debugger\n}', 'no-debugger', [
    '  debugger',
    '  return 1',
  ]),
  docs('docs/guide.md', 'Lanes are numbered from zero.'),
  code('query-async-storage-persister', 'asyncThrottle', 'nextTick'),
  talk,
  breakByDeleting,
  code('table-core', 'sortingFns', 'nextRank'),
  docs('README.md', 'Sorting has ranks.'),
  talk,
];
