import { join } from 'node:path';
import { chainOf, commandsIn, statementsOf } from '../../effects/commands.ts';
import type { Chosen } from '../choosing/chooser.ts';
import type { Detect, DetectedCheck, Proposal } from '../detection.ts';
import { node } from '../node/index.ts';
import { type ProjectFiles, UnreadableProject } from '../project-files.ts';
import { manifests } from './index.ts';
import { parseManifest, tasksOf } from './manifest.ts';

const checkingTask =
  /^(?:ok|ci|check|lint|test|fmt|format|type-?check|types|verify)(?:[:-](?:check|types?|unit|lint|fmt|ci))?$/;
/** These rewrite files, wait for changes, or load settings that may name a database. */
const unfitFlag = /^--(?:watch|fix|update|env(?:-file)?(?:$|=(?!.*test)))|^-u$/;
const testFile = /(?:^|[/._])test\.m?[jt]sx?$/;

const formatter = {
  name: 'deno fmt',
  extensions: ['ts', 'tsx', 'js', 'jsx', 'json', 'jsonc', 'md', 'yml', 'yaml'],
  format: 'deno fmt --permit-no-files {file}',
};
const formatterFor = (checks: Chosen[]) =>
  checks.some(({ tools }) => tools.some(({ name }) => name === 'deno fmt')) ? formatter : undefined;
const setup = [{ uses: 'denoland/setup-deno@v2' }];

/** Deno needs no manifest. Then CI shows that the project is one of Deno's, and all checks come from there. */
function withoutManifest(files: ProjectFiles): Proposal | undefined {
  const isDenos = /\/setup-deno@/.test(files.automation()) && files.find('mod.ts', 'deps.ts', 'main.ts');
  if (!isDenos || files.find(...(node.manifests ?? []))) return undefined;
  return { label: 'Deno', checks: [], formatter: formatterFor, setup };
}

export const detect: Detect = async (files) => {
  const name = files.find(...manifests);
  if (!name) return withoutManifest(files);
  // A Node project may have the manifest only to publish to JSR, and a hosted function only for its imports.
  const isNodes = files.find(...(node.manifests ?? [])) && !files.find('deno.lock');
  if (isNodes || (files.folder !== '.' && !files.hasProgram('deno'))) return undefined;
  const manifest = parseManifest(files.read(name));
  if (!manifest) throw new UnreadableProject(`${join(files.root, name)}: is not valid JSON. Correct it first.`);

  const tasks = Object.entries(tasksOf(manifest))
    .filter(([task]) => checkingTask.test(task))
    .sort(([a], [b]) => a.length - b.length);
  const steps = tasks.flatMap(([task, text]) =>
    statementsOf(text)
      .flatMap((statement) => chainOf(statement))
      .flatMap((step, _, chain) => {
        const [command, ...others] = commandsIn(step);
        // Only Deno's own shell expands `**`, so such a step cannot be taken out of its task.
        const run = chain.length === 1 ? `deno task ${task}` : step.includes('*') ? undefined : step.trim();
        return command?.words[0] === 'deno' && others.length === 0 ? { words: command.words, run } : [];
      }),
  );
  const stepsFor = (verb: string) => steps.filter(({ words }) => words[1] === verb);
  const own = (verb: string): string | undefined =>
    stepsFor(verb).find(
      ({ words, run }) =>
        run && !words.some((word) => unfitFlag.test(word)) && (verb !== 'fmt' || words.includes('--check')),
    )?.run;
  const automation = files.automation();
  const uses = (verb: string): boolean =>
    stepsFor(verb).length > 0 || new RegExp(`^[^#\\n]*\\bdeno ${verb}\\b`, 'm').test(automation);

  const [checks, notes]: [DetectedCheck[], string[]] = [[], []];
  const formats =
    uses('fmt') || (manifest.fmt !== undefined && !files.find('dprint.json', 'dprint.jsonc', '.dprint.json'));
  if (formats) checks.push({ name: 'format', run: own('fmt') ?? 'deno fmt --check', unless: 'role' });
  // A task that starts another program shows that the project has chosen that over Deno's own.
  const otherTask = (verb: string, ...names: string[]): string | undefined => {
    const task = uses(verb) ? undefined : names.find((each) => tasksOf(manifest)[each]);
    return task && `deno task ${task}`;
  };
  checks.push(
    {
      name: 'lint',
      run: own('lint') ?? otherTask('lint', 'lint:ci', 'lint:check', 'lint') ?? 'deno lint',
      unless: 'role',
    },
    { name: 'typecheck', run: own('check') ?? 'deno check .', unless: own('check') ? 'tool' : 'tool-or-role' },
  );
  if (tasksOf(manifest).build && /^[^#\n]*\bdeno task build(?:\s|"|$)/m.test(automation))
    checks.push({ name: 'build', run: 'deno task build', heavy: true, unless: 'role' });
  const calling = (task: string): string | undefined =>
    /^deno task \S+$/.test(tasksOf(manifest)[task] ?? '') ? `deno task ${task}` : undefined;
  // The members of a workspace may each give their tests other permissions.
  const inMembers = /^[^#\n]*\b(deno task (?:-r|--recursive) test)(?:\s|"|$)/m.exec(automation)?.[1];
  const test = own('test') ?? calling('test') ?? inMembers ?? otherTask('test', 'test');
  if (test) checks.push({ name: 'test', run: test, heavy: true, unless: 'role' });
  else if (stepsFor('test').some(({ words }) => words.some((word) => word.startsWith('--env'))))
    notes.push('The tests are left out: their task loads an env file, which may name a database.');
  else if (files.paths().some((path) => testFile.test(path))) {
    // Tests get the permissions that the project itself gives them, and no others.
    const inUse = stepsFor('test')[0]?.words ?? /^[^#\n]*\bdeno test (.*)/m.exec(automation)?.[1]?.split(' ') ?? [];
    const permissions = inUse.filter((word) =>
      /^(?:-[ARWNESP]+|--(?:allow|unstable)[\w-]*(?:=[\w.,:/-]+)?)$/.test(word),
    );
    checks.push({ name: 'test', run: ['deno test', ...permissions].join(' '), heavy: true, unless: 'tool' });
  }
  return { label: 'Deno', checks, notes, formatter: formats ? formatter : formatterFor, setup };
};
