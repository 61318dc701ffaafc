/** The jobs of the CI services that do not read GitHub's format. */
import { ciFiles, type ProjectFiles, readMatching } from '../../project-files.ts';
import { type Table, tableAt, tablesIn, textsIn } from '../../tables.ts';
import { isCredential } from '../suites/secrets.ts';
import { type CiLine, linesBelow } from './jobs.ts';
import { logsInToCloud, mayHaveBrowser, mayHaveServer, namesDatabaseImage } from './services.ts';
import { readYaml } from './yaml-files.ts';

/** GitLab's pipeline may be spread over several files. */
const includedFiles = (files: ProjectFiles): string[] =>
  ciFiles
    .flatMap((name) => [readYaml(files, name).include].flat())
    .flatMap((entry) => textsIn(tableAt(entry).local ?? entry))
    .map((path) => path.replace(/^\//, ''));

/** Every key with its value, at any depth. */
const entriesBelow = (value: unknown): [string, unknown][] =>
  Object.entries(tableAt(value)).flatMap((entry) => [entry, ...entriesBelow(entry[1])]);

const isJob = (value: unknown): boolean => 'script' in tableAt(value) || 'steps' in tableAt(value);

/** The parts that jobs take in by name: GitLab's hidden jobs, and CircleCI's executors and commands. */
const sharedParts = (pipeline: Table): Table => ({
  ...Object.fromEntries(Object.entries(pipeline).filter(([key]) => key.startsWith('.'))),
  ...tableAt(pipeline.executors),
  ...tableAt(pipeline.commands),
});

/** With the shared parts that it names, and those that these name. */
function withParts(job: unknown, parts: Table): unknown[] {
  const found = new Set([job]);
  for (const each of found)
    for (const [key, value] of entriesBelow(each))
      for (const name of [key, value])
        if (typeof name === 'string' && Object.hasOwn(parts, name)) found.add(parts[name]);
  return [...found];
}

/** Keys that bring a server, a secret, a machine of the project's own, or steps that cannot be seen. */
const bringsMore =
  /^(?:services?|detach|secrets?|from_secret|secure|id_tokens|context|group|deployment|oidc|tags|agents|machine|demands|addons|plugins|pipe|template|setup_remote_docker)$/;
/** The orbs and tasks that only bring a toolchain, or report. */
const bringsTools =
  /^(?:(?:node|python|ruby|go|rust|maven|gradle|php|codecov|coveralls)\/|Use|Node|Cache|Publish|NuGetTool)/;

const namesCredential = (text: string): boolean => (text.match(/\b[A-Z][A-Z\d]*_[A-Z\d_]+/g) ?? []).some(isCredential);

/** `settings` are a job and all that applies to it. */
function hasOnlyCode(settings: unknown[], parts: Table, files: ProjectFiles): boolean {
  const entries = entriesBelow(settings);
  const texts = entries.flatMap(([, value]) => (typeof value === 'string' ? value : []));
  const steps = [{ run: texts.join('\n') }];
  const givesMore = ([key, value]: [string, unknown]): boolean =>
    bringsMore.test(key) ||
    (key === 'docker' && tablesIn(value).length > 1) ||
    (key === 'pool' && !tableAt(value).vmImage) ||
    (key === 'resource_class' && String(value).includes('/')) ||
    (key === 'runs-on' && String(value).includes('self.hosted')) ||
    (/^(?:extends|executor|task)$/.test(key) &&
      textsIn(tableAt(value).name ?? value).some((name) => !Object.hasOwn(parts, name) && !bringsTools.test(name))) ||
    (key === 'steps' &&
      [value].flat().some((step) => /^[\w-]+\//.test(nameOf(step)) && !bringsTools.test(nameOf(step))));
  return (
    !entries.some(givesMore) &&
    !texts.some((text) => /-browsers$/.test(text) || namesCredential(text)) &&
    !steps.some(logsInToCloud) &&
    !mayHaveBrowser({}, steps) &&
    !mayHaveServer({}, steps, files)
  );
}

const nameOf = (step: unknown): string => (typeof step === 'string' ? step : (Object.keys(tableAt(step))[0] ?? ''));

/** The variables of the jobs that have no server, browser or secret. */
function bareJobsIn(pipeline: Table, whole: Table, files: ProjectFiles): Map<unknown, Table> {
  const parts = sharedParts(whole);
  // CircleCI gives a job its secrets where a workflow names it.
  const calls = tablesIn(whole.workflows).flatMap(({ jobs }) => tablesIn(jobs));
  const jobsBelow = (holder: Table, outer: unknown[]): [unknown, unknown[]][] => {
    const holdsJobs = ([key, value]: [string, unknown]): boolean =>
      /^(?:\.|executors$|workflows?$)/.test(key) ||
      isJob(value) ||
      entriesBelow(value).some(([, inner]) => isJob(inner));
    const all = Object.entries(holder === pipeline ? whole : holder);
    const around = [...outer, Object.fromEntries(all.filter((entry) => !holdsJobs(entry)))];
    if (isJob(holder)) return [[holder, [...outer, holder]]];
    return Object.entries(holder)
      .filter(holdsJobs)
      .flatMap(([key, value]) => jobsBelow(tableAt(value), [...around, calls.map((call) => call[key])]));
  };
  const jobs = jobsBelow(pipeline, []).map(([job, settings]) => ({ job, settings: withParts(settings, parts) }));
  const users = Object.entries({ ...whole, ...tableAt(whole.jobs) }).flatMap(([key, job]) =>
    /^(?:\.|jobs$|commands$|executors$)/.test(key) ? [] : [withParts([job, calls.map((call) => call[key])], parts)],
  );
  return new Map(
    jobs.flatMap(({ job, settings }): [unknown, Table][] => {
      // A shared part has whatever any of its users has.
      const all = [...settings, ...users.filter((each) => each.includes(job)).flat()];
      const variables = entriesBelow(settings).flatMap(([key, value]) =>
        /^(?:variables|environment)$/.test(key) && !Array.isArray(value) ? Object.entries(tableAt(value)) : [],
      );
      return hasOnlyCode(all, parts, files) ? [[job, Object.fromEntries(variables)]] : [];
    }),
  );
}

/** These services hand the project's secrets to every job, unseen. So there must be no sign that the code takes one. */
const mayTakeSecret = (files: ProjectFiles): boolean =>
  namesCredential(readMatching(files, /(?:^|\/)\.env[^/]*$|\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|java|kt|cs|properties)$/));

/** Beside GitHub's workflows, such a file may be long out of use, and cannot show that tests need nothing. */
export function otherServicesLines(files: ProjectFiles, onGithub: CiLine[]): CiLine[] {
  const included = includedFiles(files);
  const names = [...ciFiles, ...included].filter((name) => files.find(name));
  const canShow = names.length > 0 && onGithub.length === 0 && !mayTakeSecret(files);
  return names.flatMap((name) => {
    const hasDatabase =
      namesDatabaseImage(files.read(name)) || onGithub.some((line) => line.hasDatabase && !line.isAside);
    const hasServer = hasDatabase || /^ *services:/m.test(files.read(name));
    const pipeline = readYaml(files, name);
    const whole = Object.assign(
      {},
      ...names.map((each) => (included.length > 0 ? readYaml(files, each) : {})),
      pipeline,
    );
    const bare = canShow ? bareJobsIn(pipeline, whole, files) : new Map<unknown, Table>();
    const jobs = [...bare.keys()];
    return linesBelow(pipeline, '.', (holder) => {
      const [job, variables] = [`${name} ${jobs.indexOf(holder)}`, bare.get(holder)];
      return variables && { job, variables, isBare: true, hasServer: false, hasDatabase: false };
    }).map((line) => ({ hasDatabase, hasServer, ...line }));
  });
}
