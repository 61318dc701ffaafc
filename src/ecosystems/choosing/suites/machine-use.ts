/** What shows, in any language, that a test would use or change what a developer's machine has. */
import { type SourceFiles, startsProcess } from '../source-files.ts';
import type { JudgedTest, Question } from './judged-test.ts';
import { mayCallBrowser, mayCallContainers, userReachedBy } from './library-users.ts';
import { calls, namesHolding, sendersIn } from './live-clients.ts';
import type { Suite } from './suite.ts';

/** A call that starts a process, up to the first word of its command. */
const starting = String.raw`\b(?:exec\w*|spawn\w*|Command\w*|run|check_call|Popen|shell_exec|passthru|system|capture[23]e?|popen[23]?e?|fromShellCommandline|Process(?:Builder)?)\(\s*(?:\w+,\s+)?(?:\[\s*)?["'\x60]`;
/** What lies between two words of a command, be it one string or a list. */
const gap = String.raw`(?: |["'],\s*\[?["'])`;

const startsContainerTool = new RegExp(`${starting}(?:docker|podman)[ "'\`-]`);
const startsClusterTool = new RegExp(`${starting}(?:kubectl|kind|helm)[ "'\`-]`);

const installsPackages = new RegExp(
  `${starting}(?:(?:npm|pnpm|yarn|bun|(?:uv )?pip3?|go|cargo|composer|bundle|gem|brew)${gap}(?:install|add|ci|require|update)\\b|npx${gap}(?:-y|--yes)\\b|go${gap}run${gap}\\S+@)`,
);

const startsKill = new RegExp(`${starting}(?:pkill|killall)${gap}(?!-P\\b)`);

const deedsOfCommands = [
  ['containers', startsContainerTool],
  ['cluster', startsClusterTool],
  ['install', installsPackages],
  ['processes', startsKill],
] as const;

/** What the commands that code starts by name would do to the machine. */
export const deedOfCommands = (code: string): (typeof deedsOfCommands)[number][0] | undefined =>
  deedsOfCommands.find(([, sign]) => sign.test(code))?.[0];

/** The words of a command as one string or as a list, anywhere but in what a test expects. A helper may start it. */
const held = (command: string): RegExp =>
  new RegExp(
    String.raw`(?:["'/]|[(=,[] ?\x60)(?<!(?:assert|expect|[cC]ontain|includes|[mM]atch).*)(?:${command.replaceAll(' ', String.raw`(?: |["']\)?,\s*\[?\s*["'])`)})`,
  );

const holdsContainerCommand = held(
  String.raw`(?:docker(?:-compose)?|podman|kubectl|helm|minikube|k3d) (?:run|exec|buildx?|compose|start|stop|up|down|(?:un)?install|upgrade|delete|apply|create|cluster|pull|push|rm)\b|kind (?:create|delete) cluster|(?:kubectl|helm|minikube)["'](?:\]\s*\+|,\s*(?:\*|\.\.\.))`,
);

/** The program may be looked up first, and kept in a variable. */
const findsContainerTool =
  /\b(?:which|LookPath)\(["'](?:docker|podman)["']\)[\s\S]*[[(]\w+, \[?["'](?:run|build|compose|pull)["']/;

/** Python's `build` installs what it needs into an environment of its own. */
const holdsInstallCommand = held(
  String.raw`(?:\S*python3? -m |\S+\} -m |uv )?pip3? (?:install|wheel|download)\b|(?:npm|pnpm|yarn)(?:\.cmd)?["'],\s*\[?\s*["'](?:install|add|ci)["']|-m build\b(?![^\]]*(?:--no-isolation|["']-n["']))`,
);

/** Whatever has that name or that port goes, be it the person's dev server. */
const holdsKillCommand = held(
  String.raw`(?:pkill|killall) (?!-P\b)[\w-]|fuser -k|(?:npx )?kill-port\b|taskkill .*\/IM`,
);
const killsByPort = /\blsof\b.{0,12}-\w*(?:ti|t\b)[\s\S]*\bkill\b/;

const holdsBrowserRunner = held(
  String.raw`(?:(?:npx|yarn|pnpm(?: exec)?|bunx) )?(?:cypress run|playwright test|wdio run)\b`,
);

const browserFlag = String.raw`["'\x60 ]--(?:headless|print-to-pdf|remote-debugging-port)\b`;
const browserName = '(?:[cC]hrom(?:e|ium)|CHROM(?:E|IUM)|[fF]irefox|msedge)';

/** Code that is a driver itself. The flag comes first, since few files have it. */
export const launchesBrowser = new RegExp(
  `${browserFlag}(?<=(?:${startsProcess.source})[^]*)(?:(?<=${browserName}[^]*)|(?=[^]*${browserName}))`,
);

/** A browser needs no library to be started. */
const holdsBrowserCommand = (code: string): boolean =>
  holdsBrowserRunner.test(code) || [browserFlag, browserName].every((sign) => new RegExp(sign, 'i').test(code));

const replacesProcesses =
  /(?:patch(?:\.object)?|[mM]ock(?:Module)?|setattr|spyOn|stub)\(\s*[^\n]*(?:subprocess|child_process|execa|Popen)/;

/** The libraries with which tests make a cluster, or take an existing one. */
const startsCluster = /\benvtest\.Environment\b|sigs\.k8s\.io\/(?:kind|e2e-framework)\//;

/** The calls that load the current kubeconfig. Every program for Kubernetes has one, so they count only in test code. */
const usesCluster =
  /\b(?:ctrl|config)\.GetConfigOrDie\(|\bclientcmd\.(?:BuildConfigFromFlags|RecommendedHomeFile)|\bload_kube_config\(\)|\.loadFromDefault\(\)|\bClient::try_default\(/;

/** Terraform's and Pulumi's test libraries make real resources with whatever account is logged in. */
const createsCloudResources = /\bterraform\.(?:InitAnd)?Apply\w*\(|\bintegration\.ProgramTest\(/;

/** Ruby and PHP find the folder by its variable. */
const readsHome = String.raw`(?:\bgetenv\(|\bENV(?:\[|\.fetch\()|\$_(?:SERVER|ENV)\[)["']HOME["'][)\]](?! *=[^=])`;
const homeFolder = String.raw`(?:\bhomedir\(\)|\bPath\.home\(\)|\bexpand(?:user|_path)\(["']~|\bUserHomeDir\(\)|\bhome_dir\(\)|\bDir\.home\b|${readsHome})`;
const namesHomeFolder = new RegExp(homeFolder);
/** A call that writes or removes the path which it is given first. */
const changing = String.raw`(?:\b(?:(?:writeFile|appendFile|rm|unlink|remove|emptyDir)(?:Sync)?|rimraf|rmtree|WriteFile|Remove(?:All)?|remove_(?:dir_all|file)|rm_rf|file_put_contents)\(&?|\b(?:File\.(?:(?:bin)?write|delete)|FileUtils\.(?:rm(?:_r?f?)?|touch))[ (])(?:[\w.]*[jJ]oin\()?(?:"#\{|"?\{?\$(?!_))?(?:\w+\.)?`;
/** The methods of Python's paths that do the same. */
const changingItself = String.raw`\.(?:(?:write_text|write_bytes|unlink)\(|open\(["'][wa])`;
/** Python, Ruby and PHP open a file for writing by its mode. */
const opening = String.raw`\b(?:File\.open|f?open)\((?:File\.join\()?(?:"#\{|"?\{?\$(?!_))?(?:File\.)?`;
/** A test that names the variable, or replaces a function or the file system, has another home. */
const movesHome = /(?:["']|env\.)(?:HOME|USERPROFILE)\b|[mM]ock|monkeypatch|memfs|fakefs|[sS]tub/;

/** The program may be told of another folder in any way. */
const hasOtherFolder = /tmp|\btemp|TempDir|mkdtemp|Temporary/i;

/** Matches a call that changes something in the home folder, where this code finds that. */
function homeChangeIn(code: string): RegExp {
  const names = namesHolding(`.*${homeFolder}(?!.*[cC]ache)`, code).map((name) => `\\b${name}\\b`);
  const path = `(?:${[homeFolder, ...names].join('|')})`;
  return new RegExp(`${changing}${path}|${path}.*${changingItself}|${opening}${path}.*, *["'][wa]`);
}

const changesHomeFolder = (code: string): boolean => homeChangeIn(code).test(code);
const homeChangersIn = (code: string): string[] => sendersIn(code, homeChangeIn(code));

/** Calls of any library that drives a browser, which may be the project itself. */
const opensPage =
  /[bB]rowser\w* = await (?:\w+\.)*(?:launch|connect)\(|\bawait launch\(|\b(?:browser|context)\.new_?[pP]age\(|\bawait page\.goto\(/;

/** This library fetches PostgreSQL when a test first starts it. */
const downloadsServer = /\bembeddedpostgres\.NewDatabase\(/;

const anyStart =
  /\b(?:subprocess\.[a-zP]\w*|exec\w*|spawn\w*|system)\(\s*.{0,6}|\bfrom subprocess\b|\bpromisify\b|\bCommand\w*\b/g;

/** Any other command in such a file is only a text, as in a test of the documentation. */
const startsOnlyGit = (code: string): boolean =>
  code.match(anyStart)?.every((call) => /\(\s*\[?["']git["']/.test(call)) === true;

export const startsForReal = (suite: Suite, file: string): boolean =>
  suite.has(startsProcess, file) && !suite.has(replacesProcesses, file) && !suite.files.ask(startsOnlyGit, file);

/** The test code that starts processes for real. */
const starters = (test: JudgedTest): string[] =>
  test.running(test.support).filter((file) => startsForReal(test.suite, file));

export const drivesBrowser: Question = (test) =>
  userReachedBy(test, test.suite.signs.browser, (user) => mayCallBrowser(test, user)) ??
  test.where(holdsBrowserCommand, starters(test))[0] ??
  test.loaded.find((file) => test.suite.files.startsBrowserScript(file));

/** Of a test that waits for a switch, only the set-up runs. */
const reaches = (test: JudgedTest, library: RegExp | undefined): string | undefined =>
  test.isAsked
    ? userReachedBy(test, library, (user) => mayCallContainers(test, user))
    : test.firstWith(library, test.running(test.support));

export const visitsPages: Question = (test) => {
  const file = test.firstWith(opensPage, test.running(test.support));
  return file && !/mock|fake|stub|\b(?:vi|jest)\.fn\b/i.test(test.context) ? file : undefined;
};

export const fetchesServer: Question = (test) => reaches(test, downloadsServer);

/** Captures the class of a container that the code makes and starts. A server's client library often has one for tests. */
const makesContainer =
  /^(?=[\s\S]*[cC]ontainer\w*(?:\(.*\))?\s*\.[sS]tart\()[\s\S]*?(?:\bnew |\.New|= )((?:[A-Z]\w*)?Container)\(/;

const startsContainerOfLibrary: Question = (test) =>
  test.running(test.unmocked).find((file) => {
    const { files } = test.suite;
    if (!files.has(makesContainer, file)) return false;
    const own = new RegExp(`\\b(?:class |func New)${makesContainer.exec(test.code(file))?.[1]}\\b`);
    return !files.sources.some((path) => own.test(test.code(path)));
  });

export const startsContainers: Question = (test) =>
  reaches(test, test.suite.signs.containers) ??
  startsContainerOfLibrary(test) ??
  test.firstWith(startsContainerTool, test.running(test.support)) ??
  test.firstWith(holdsContainerCommand, starters(test)) ??
  test.firstWith(findsContainerTool, starters(test));

export const reachesCluster: Question = (test) =>
  reaches(test, startsCluster) ??
  test.firstWith(startsClusterTool, test.running(test.support)) ??
  test.firstWith(usesCluster, test.running(test.support));

export const reachesCloud: Question = (test) => test.firstWith(createsCloudResources, test.running(test.support));

export const installs: Question = (test) =>
  test.firstWith(installsPackages, test.running(test.unmocked)) ?? test.firstWith(holdsInstallCommand, starters(test));

export const endsProcesses: Question = (test) =>
  test.firstWith(startsKill, test.running(test.unmocked)) ??
  test.firstWith(holdsKillCommand, starters(test)) ??
  test.firstWith(killsByPort, starters(test));

/** The file in which test code changes the home folder, or has one of the `callable` files do so. `context` is all of its code. */
function homeChanger(files: SourceFiles, own: string[], callable: string[], context: () => string): string | undefined {
  const naming = (paths: string[]): string[] => paths.filter((file) => files.has(namesHomeFolder, file));
  const isCalled = (file: string): boolean =>
    files.ask(homeChangersIn, file).some((name) => calls(context(), name)) && !hasOtherFolder.test(context());
  const file = naming(own).find((each) => files.ask(changesHomeFolder, each)) ?? naming(callable).find(isCalled);
  return file && !movesHome.test(context().replace(new RegExp(readsHome, 'g'), '')) ? file : undefined;
}

/** A fresh HOME is no cure: version managers and package caches live there, and the runner would not start. */
export const changesHome: Question = (test) =>
  homeChanger(
    test.suite.files,
    test.running(test.unmocked),
    test.running(test.callable),
    () => test.context + test.suite.settings.text,
  );

/** For a test that is started as a program, with no runner. */
export const changesHomeAsProgram = (files: SourceFiles, path: string): boolean =>
  homeChanger(files, [path], files.reachedFrom(files.importsOf(path)), () => files.code(path)) !== undefined;
