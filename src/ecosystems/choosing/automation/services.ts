/** What shows that a job of CI has a server, a browser or an account beside the code. */

import { quoted } from '../../../platform/text.ts';
import { type ProjectFiles, readMatching, workflowsIn } from '../../project-files.ts';
import { type Table, tableAt, tablesIn } from '../../tables.ts';
import { linesOf } from '../shell-lines.ts';
import { mayGiveAccess } from '../suites/secrets.ts';
import { readYaml } from './yaml-files.ts';

const startsSomething =
  /\b(?:docker|podman)(?:[ -]compose)? (?:.* )?(?:run|up|start|build)\b|\b(?:systemctl|service|brew services) .*start|init\.d\/.*start|\bnohup |\b(?:wait-on|wait-for[\w-]*|dockerize|pg_isready|nc -\w*z)\b|--daemonize|(?<!git .*)--detach\b|\bcurl .*(?:localhost|127\.0\.0\.1)|\bcompose (?:.* )?up\b|\b(?:make|just|task|run) [\w:-]*(?:\bup|start)\b|\b(?:pnpm|yarn|bun) (?:infra|db|docker|compose|services|stack)[\w:-]*[:-](?:up|start)\b|\b(?:start|run)[-_][\w-]*(?:server|db|service)/m;

/** Servers by their own commands. Debian's packages and ollama's installer start theirs at once. */
const startsByName =
  /\b(?:supabase|localstack|minikube|pg_ctl(?:cluster)?|mysql\.server|ddev|lando|wp-env) (?:.* )?start\b|\b(?:kind create|k3d cluster create|ollama (?:serve|pull)|minio server)\b|ollama\.\w+\/install|^\s*(?:sudo )?(?:redis-server|mongod|mysqld)(?! --version)(?: |$)|\bapt(?:-get)? .*install .*(?<= )(?:postgresql(?:-\d+)?|redis|mongodb(?:-org)?|memcached|(?:redis|mysql|mariadb|rabbitmq)-server)(?= |$)/m;

/** What boots virtual machines or system containers, and the images that are fetched for tests to start. */
const preparesMachines =
  /\b(?:docker|podman|nerdctl|vetu|tart|vagrant|limactl|colima|multipass|lx[cd]|incus|virsh) (?:pull|clone|up|start|launch|init)\b|\b(?:apt(?:-get)?|brew|snap|dnf) .*install .*(?<=[ /])(?:vetu|tart|vagrant|lima|colima|multipass|lx[cd]|incus|libvirt-daemon|qemu-(?:kvm|system)|firecracker)\b/;

/** A timer in the background that ends a script which takes too long. Captures the variable for its process. */
const watchdog = /[({]\s*sleep [^()]*?\bkill [^()]*?[)}](?: *\d?>\S+)* *& *$(?:\s*(?:local )?(\w+)=\$!)?/gm;

export const hasWatchdog = (code: string): boolean => code.search(watchdog) >= 0;

const withoutWatchdogs = (code: string): string =>
  [...code.matchAll(watchdog)].reduce(
    (rest, [whole, name = '!']) =>
      rest
        .replace(whole, '')
        .replace(new RegExp(String.raw`\bkill (?:-\w+ )?"?\$\{?${name}\b\}?"?(?! +"?\$)`, 'g'), ''),
    code,
  );

export const startsServer = (code: string): boolean => {
  const commands = withoutWatchdogs(code.replace(/^\s*(?:#|@?echo ).*|\\\r?\n/gm, ''));
  // Jobs that are waited for, and never stopped, end by themselves.
  const staysBehind =
    /[^&]& *$/m.test(commands) && (!/^\s*(?:if )?(?:! )?wait(?: |$)/m.test(commands) || /kill\b/.test(commands));
  return staysBehind || [startsSomething, startsByName, preparesMachines].some((sign) => sign.test(commands));
};

/** Actions that bring a toolchain, keep files or report. What any other does before the tests is not known. */
const startsNothing =
  /^(?:actions|github|astral-sh|pnpm|oven-sh|denoland|ruby|gradle|dtolnay|swatinem|taiki-e|actions-r[\w-]+|golangci|codecov|coverallsapp|shivammathur|ramsey|pypa|pdm-project|snok|abatilo|jdx|extractions|step-security|nrwl|biomejs|moonrepo|conda-incubator|mamba-org|prefix-dev|cachix|determinatesystems|browser-actions|arduino|bufbuild|voidzero-dev|volta-cli|asdf-vm|mozilla-actions|rui314|ilammy|msys2|microsoft|pyo3|erlef|subosito|android-actions|graalvm|sigstore|tj-actions|dorny|jlumbroso|socketdev|homebrew|dart-lang|swift[\w-]+)\/|docker\/(?:login|metadata)|cancel|skip-dup|cach(?:e|ing)|artifact|result|badge|sonar|binstall|toolkit|checkout|filter|changed|lint|report|coverage|upload|disk|xvfb|retry|guard|harden|toolchain|setup-(?:node|php|ruby|dotnet|deno|pnpm|yarn|pixi|pdm|mise|nix|zig|cmake|ninja|protoc|ffmpeg|pandoc|graphviz|python|java|go|rust|bun|uv|poetry|just|task|maven|buildx|qemu)|install-(?:poetry|nix)/i;

/** A step's code, with that of the shell files which it names. */
function codeOf(run: string, files: ProjectFiles): string {
  const named = run.replace(/\$\{\{[^}]*\}\}\/|\$\{?\w+\}?\//g, '').match(/[\w.][\w./-]*\.(?:ba)?sh\b/g) ?? [];
  return `${run}\n${files.read(...named.filter((path) => !path.includes('..')))}`;
}

/** Whether a task's text may run something beside its tests. */
export const mayRunBeside = (text: string): boolean =>
  startsServer(text) ||
  /\b(?:start-server-and-test|start-test|concurrently|run-p|pm2|emulators:exec)\b|[^&]& /.test(text);

const maxNesting = 3;

function mayStartServer({ run, uses }: Table, files: ProjectFiles, depth = 0): boolean {
  if (typeof uses !== 'string') return startsServer(codeOf(String(run), files));
  const own =
    /^\.\/(?!.*\.\.)/.test(uses) && depth < maxNesting && files.find(`${uses}/action.yml`, `${uses}/action.yaml`);
  const steps = own ? tablesIn(tableAt(readYaml(files, own).runs).steps) : [];
  return steps.length > 0 ? steps.some((step) => mayStartServer(step, files, depth + 1)) : !startsNothing.test(uses);
}

/** The labels of GitHub's machines, and of the services that rent out the same. */
const plainMachine =
  /ubuntu|linux|windows|macos|blacksmith|buildjet|depot|namespace|nscloud|ubicloud|warp|core|cpu|\$\{\{/i;

/** A machine of the project's own may have anything on it: servers, data and accounts. */
function hasOwnMachine(job: Table): boolean {
  const labels = JSON.stringify(job['runs-on'] ?? 'ubuntu');
  return !job.container && (/self-hosted|gpu/i.test(labels) || !plainMachine.test(labels));
}

const startsAny = (job: Table, steps: Table[], files: ProjectFiles): boolean =>
  Object.keys(tableAt(job.services)).length > 0 || steps.some((step) => mayStartServer(step, files));

/** `earlier` are the steps of the job up to the one in question. */
export const mayHaveServer = (job: Table, earlier: Table[], files: ProjectFiles): boolean =>
  hasOwnMachine(job) || startsAny(job, earlier, files);

/** To restore a browser's cache is not to start one, and a step's name says nothing. */
export const mayHaveBrowser = (job: Table, earlier: Table[]): boolean =>
  /\b(?:playwright|cypress|puppeteer|selenium)\b|browser-actions\/|setup-(?:chrome|gecko)driver|install .*\b(?:chromium|google-chrome|firefox)/.test(
    JSON.stringify([job.container, earlier.map(({ run, uses }) => [run, uses])]),
  );

/** A step's own variables end with it, unless it writes them down or starts something that stays. */
export const mayHandOn = (text: string): boolean =>
  /GITHUB_ENV|\.env\b|>|\b(?:tee|login|auth|configure)\b/.test(text) || mayRunBeside(text);

/** Such a token only serves to install packages. */
const forRegistry = /.*(?:\.npmrc|npmAuthToken|_authToken).*/g;

/** Whether the last of these steps may get a secret that opens something. `variables` are those of its job. */
export function getsSecret(variables: Table, earlier: Table[]): boolean {
  const givers = earlier.filter(
    ({ run, uses }, at) =>
      at === earlier.length - 1 ||
      (uses ? !startsNothing.test(String(uses)) : mayHandOn(String(run).replace(forRegistry, ''))),
  );
  return [...JSON.stringify([variables, givers]).matchAll(/\bsecrets(?:\.(\w+)|\[|\))/g)].some(
    ([, name = '']) => !/^GITHUB_TOKEN$/i.test(name) && mayGiveAccess(name.toUpperCase()),
  );
}

export const logsInToCloud = ({ uses, run }: Table): boolean =>
  /google-github-actions\/auth|configure-aws-credentials|azure\/login|\bgcloud auth |\baz login\b/i.test(
    `${uses} ${run}`,
  );

const databaseImage =
  /postg|mysql|maria|mongo|mssql|cockroach|timescale|pgvector|redis|valkey|(?:elastic|open)search|clickhouse|cassandra|scylla|neo4j|couch(?:db|base)|arango|surreal|rethinkdb|ravendb|influx|memgraph|qdrant|weaviate|milvus|meilisearch|typesense|memcached|rabbitmq|kafka|supabase/i;
export const namesDatabaseImage = (yaml: string): boolean =>
  (yaml.match(/\bimage:.*|^ *services: *\n(?: *- .*\n)+/gm) ?? []).some((line) => databaseImage.test(line));

/** Whether a command starts a container whose image or service is named for a database server. */
export const runsDatabaseImage = (line: string): boolean =>
  /^(?:docker|podman)\b.* (?:run|up) /.test(line) && databaseImage.test(line);

/** A script of the project may stand in for Docker. */
export const startsComposed =
  /(?:docker|podman)[ -]compose .*\b(?:up|run|exec)\b|\bcompose (?:.* )?up\b|compose-action/;

/** What a command may start in a container that can get to others. Where its image's name ends is not known, so each rest counts. */
export function codeAmongContainers(words: string[]): string[] {
  const at = words.findIndex((word) => word === 'run' || word === 'exec');
  const joins = /^(?:docker|podman)(?:[ -]compose | exec | .* --(?:net|link|pod))/.test(words.join(' '));
  if (at < 0 || !joins || words.includes('--no-deps')) return [];
  const rest = words.slice(at + 2);
  const code = rest.find((_, place) => /^(?:\S*\/)?(?:ba)?sh -[a-z]*c$/.test(`${rest[place - 2]} ${rest[place - 1]}`));
  return code
    ? [code]
    : rest.flatMap((word, place) => (/^-|=/.test(word) ? [] : rest.slice(place).map(quoted).join(' ')));
}

const composesDatabase = (files: ProjectFiles): boolean =>
  namesDatabaseImage(readMatching(files, /compose[^/]*\.ya?ml$/));

export function startsDatabase({ run, uses }: Table, files: ProjectFiles): boolean {
  const started = String(run).match(
    /\b(?:docker run|services?|systemctl) .*|init\.d\/.*|supabase (?:db )?start|\b(?:redis-server|mongod|mysqld) /g,
  );
  if (databaseImage.test(`${uses} ${started}`)) return true;
  const code = codeOf(String(run), files).replace(/^\s*(?:#|echo ).*|\\\r?\n/gm, '');
  return startsComposed.test(`${code} ${uses}`) && composesDatabase(files);
}

/** The one step that runs tests after the job has installed a browser. */
export function browserUser(steps: Table[]): Table | undefined {
  const installs =
    /(?:playwright(?:@\S+|@\$\{\{.*?\}\})?|puppeteer browsers) install|browser-actions\/setup-|setup-(?:chrome|gecko)driver|\b(?:apt(?:-get)?|apk|dnf|snap|brew) (?:.|\\\n)*?(?:install|add) (?:.|\\\n)*?(?<=\s)(?:chromium|google-chrome|firefox)\b/;
  const last = steps.findLastIndex(({ run, uses }) => installs.test(`${run} ${uses}`));
  const users = steps.slice(last + 1).filter(({ run }) => /test|e2e|spec|playwright|storybook/.test(String(run)));
  return last >= 0 && users.length === 1 && linesOf({ text: String(users[0]?.run), folder: '.' }).length === 1
    ? users[0]
    : undefined;
}

const runsTests = ({ name, run }: Table): boolean =>
  run !== undefined && /test|spec|\b[tn]ox\b/i.test(`${name} ${run}`);

/** The variables in which a step gets a secret. `holders` are its workflow, its job and the step itself. */
function secretsIn(...holders: Table[]): string[] {
  return (
    holders
      .flatMap(({ env }) => Object.entries(tableAt(env)))
      // Every job has GitHub's own token, and many pass it on only to install their tools.
      .flatMap(([name, value]) => (/\bsecrets\.(?!GITHUB_TOKEN)/.test(String(value)) ? name : []))
      .filter((name) => /^\w+$/.test(name) && mayGiveAccess(name))
  );
}

/** What the steps that run tests show, also those whose commands cannot be followed. */
export interface TestSteps {
  /** The variables in which any of them gets a secret. */
  secrets: string[];
  /** Any of them has a database server. */
  hasDatabase: boolean;
  /** A Compose file of the project has a database server. */
  composesDatabase: boolean;
  lines: string[];
  /** The code of those that have a database server. */
  besideDatabase: string[];
  /** A job may get a browser without a step that says so. */
  mayHideBrowser: boolean;
  /** The jobs that start nothing, on a machine of the project's own. */
  onOwnMachine: string[];
  /** The matrix of each job. */
  matrices: Map<string, Table>;
}

/** The variable by which a step, in one leg of its matrix or in all, has SQLite in place of its job's server. */
export function choiceOfSqlite(variables: Table, matrix: () => Table): [string, string] | undefined {
  for (const [name, given] of Object.entries(variables)) {
    if (!/(?:^|_)(?:DB|DATABASE)(?:_(?:ENGINE|TYPE|BACKEND|DRIVER|DIALECT|ADAPTER|CLIENT))?$/.test(name)) continue;
    const key = /^\$\{\{ *matrix\.([\w-]+) *\}\}$/.exec(String(given))?.[1];
    const values = key ? [matrix()[key], tablesIn(matrix().include).map((leg) => leg[key])].flat() : [given];
    const value = values.map(String).find((each) => /^sqlite3?$/.test(each));
    if (value) return [name, value];
  }
  return undefined;
}

const setsUpJobs =
  /^\.github\/.*action\.ya?ml$|^(?:Makefile|[jJ]ustfile|tox\.ini|noxfile\.py)$|^(?:\.github|\.?ci|scripts)\/.*\.sh$/;

const mayHideBrowser = (files: ProjectFiles): boolean =>
  /(?:image|container):.*playwright/.test(files.read(...workflowsIn(files))) ||
  /playwright\W+install/.test(readMatching(files, setsUpJobs));

export function testStepsOf(files: ProjectFiles): TestSteps {
  const jobs = workflowsIn(files).flatMap((path) => {
    const workflow = readYaml(files, path);
    return Object.entries(tableAt(workflow.jobs)).map(([key, job]) => ({
      name: `${path} ${key}`,
      workflow,
      job: tableAt(job),
      steps: tablesIn(tableAt(job).steps),
    }));
  });
  const found = jobs.flatMap(({ workflow, job, steps }) =>
    steps.filter(runsTests).map((step) => ({
      secrets: secretsIn(workflow, job, step),
      hasDatabase:
        tablesIn(job.services).some(({ image }) => databaseImage.test(String(image))) ||
        steps.slice(0, steps.indexOf(step) + 1).some((each) => startsDatabase(each, files)),
      code: String(step.run),
      lines: String(step.run).split(/(?<!\\)\n/),
    })),
  );
  return {
    secrets: [...new Set(found.flatMap(({ secrets }) => secrets))],
    hasDatabase: found.some(({ hasDatabase }) => hasDatabase),
    besideDatabase: found.flatMap(({ hasDatabase, code }) => (hasDatabase ? code : [])),
    composesDatabase: composesDatabase(files),
    mayHideBrowser: mayHideBrowser(files),
    onOwnMachine: jobs.flatMap(({ name, job, steps }) =>
      hasOwnMachine(job) && !startsAny(job, steps, files) ? name : [],
    ),
    matrices: new Map(jobs.map(({ name, job }) => [name, tableAt(job.strategy, 'matrix')])),
    lines: found.flatMap(({ lines }) => lines),
  };
}
