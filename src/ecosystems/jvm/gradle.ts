/** Chooses Gradle's tasks. */
import { posix } from 'node:path';
import { operationsOf } from '../../effects/operations.ts';
import { listed } from '../../platform/wording.ts';
import type { Chooser, Chosen } from '../choosing/chooser.ts';
import { type Argument, argumentsOf, type CiCommand, plainest, sharedBy, spelled } from '../ci-commands.ts';
import { type ProjectFiles, readMatching } from '../project-files.ts';
import type { Build } from './build.ts';
import { android, buildCode, missingLibrary, missingWrapperFile } from './gradle-scripts.ts';
import { jvmTestTask, needsOtherMachine, testsOnOtherMachines } from './multiplatform.ts';

const fixer = /^(?:spotless\w*Apply|ktlint\w*Format|ktfmtFormat\w*|formatKotlin|googleJavaFormat|licenseFormat)$/;
const usualTask = /\b(?:check|test|Test|classes|compile\w*|\w+Compile|process\w*Resources|generate\w*|jooq\w*)\b/;
/** Linters that only read the sources, and are taken wherever they are applied. */
const sourceLinters: [plugin: RegExp, tasks: string][] = [
  [/spotless/, 'spotlessCheck'],
  [/jlleitschuh|plugins\.ktlint/, 'ktlintCheck'],
  [/arturbosch\.detekt|dev\.detekt|plugins\.detekt/, 'detekt'],
];
/** What else `check` runs beside the tests. */
const partsOfCheck: [plugin: RegExp, tasks: string][] = [
  [/kotlinter/, 'lintKotlin'],
  [/ncorti\.ktfmt|plugins\.ktfmt/, 'ktfmtCheck'],
  [/binary.?compatibility.?validator/i, 'apiCheck'],
  [/io\.spring\.javaformat/, 'checkFormat'],
];
/** The same, with tasks that only a plain Java project has. */
const partsOfJavaCheck: [plugin: RegExp, tasks: string][] = [
  [/(?:id|plugin)\W+checkstyle["']|^\s*`?checkstyle`?\s*$/m, 'checkstyleMain checkstyleTest'],
  [/(?:id|plugin)\W+pmd["']|^\s*`?pmd`?\s*$/m, 'pmdMain pmdTest'],
  [/com\.github\.spotbugs["']|plugins\.spotbugs/, 'spotbugsMain spotbugsTest'],
];
/** A task that only checks, with or without the path of its project. */
const lintTask =
  /(?:^|:)(?:(?:spotless|ktlint|ktfmt|api)\w*Check|(?:lint|detekt|checkstyle|pmd|spotbugs|codenarc)(?!\w*(?:Fix|Format|Baseline|Generate|Apply|Correct))\w*|check(?:Format|\w+Abi))$/;
/** These check or build too, and `check` does not run them. */
const taskBesideCheck =
  /(?:^|:)(?:javadoc|buildHealth|detekt(?:Main|Test)|assemble\w*Debug(?:AndroidTest)?|compile\w+TestJava|dependencyGuard|shadowJar|bootJar|buildPlugin)$|\w:(?:classes|compile(?:Java|Kotlin))$/;
/** Gradle takes the start of a name too, as in `testDebug`. */
const androidTestTask = /(?:^|:)test\w*(?:UnitTest|Debug|Release)$/;
const assemblesRelease = /(?:^|:)(?:build|assemble|(?:assemble|bundle)\w*Release)$/;
const wholeCheck = /^(?:build|check)$/;
/** These run the tests of several targets, or those of one target in each of its environments. */
const groupsTests = /(?:^|:)(?:build|check|allTests|(?:js|wasmJs)Test)$/;
const otherSuite = /\b(?:integration|integ|e2e|functional|acceptance|browser)Test\b/gi;
/** These names have other uses, and so count only where a task is declared. */
const declaredSuite = /(?<=\(["']|\b(?:task|val) )(?:itest|(?:int|component|system)Test)\b/g;
const testingTask = /(?:^|:)(?:build|check|test\w*|itest|\w+Tests?)$/;
/** What a plain module of an Android build has. */
const plainTestTask = /(?:^|:)(?:test|jvmTest)$/;
const verifyingTask = /(?:^|:)(?:(?:check|verify|validate)[A-Z]\w*|\w+(?:Check|Verify|Verification|DryRun))$/;
/** Such a task needs another machine, a service or a large download, or is no check whatever its name ends with. */
const otherWork =
  /e2e|ui_?Test|AndroidTest|native|smoke|perf|load|stress|bench|docker|publish|release|deploy|sign|record|update|dependency|vulnerab|owasp|flyway|liquibase|migrat|verifyPlugin$|aot|(?:^|:)(?:clean|run|generate)/i;
/** The tasks with which the plug-in for Node.js installs packages into the project. */
const installer = /^(?:p?npmInstall|npm_(?:install|ci)|yarn_install)$/;

const coverageGate = /CoverageVerification|koverVerify|\bminBound\b|\bkover\w* *\{[\s\S]*\bverify *\{/;
/** detekt rewrites the sources if its block or all of its tasks are told to. */
const corrects = (task: string, code: string): boolean =>
  /(?:^|:)detekt/.test(task) &&
  /(?:\bdetekt|DetektExtension>|withType\W[\w.]*Detekt\b.*?) *\{(?:[^{}]|\{[^{}]*\})*\bautoCorrect\W+(?:set\W+)?true/.test(
    code,
  );

const takesValue = /^(?:-[xpF]|--(?:exclude-task|project-dir|tests|dependency-verification|warning-mode|console))$/;
const excludes = /^(?:-x|--exclude-task)$/;
/** Without these a build may not start, or lets warnings pass. Properties for a release or a service are not among them. */
const shapesBuild =
  /^(?:-F|--dependency-verification)$|^-P(?!.*(?:version|sign|release|publish|integ|e2e|token|pass|key|url))/i;

/** The tasks that the build makes a part of compiling or testing, as in `test.dependsOn flywayMigrate`. */
function addedTasks(code: string): string[] {
  return [...code.matchAll(/\b(?:dependsOn|finalizedBy)\b(.*)/g)].flatMap(({ 1: names = '', index }) => {
    const before = code.slice(Math.max(0, index - 400), index);
    const line = before.slice(before.lastIndexOf('\n') + 1);
    const owner = line.trim() || before.match(/.*\{/g)?.at(-1) || '';
    return usualTask.test(owner) ? (names.match(/\w+/g) ?? []) : [];
  });
}

const registers = (code: string, task: string): boolean =>
  new RegExp(`\\b(?:register|create|task)(?:<\\w+>)?[ ("']+${task}\\b`).test(code);

const tasksOf = (run: Pick<CiCommand, 'words'>): string[] =>
  argumentsOf(run as CiCommand, takesValue).flatMap(([word]) => (/^[\w:][\w:-]*$/.test(word) ? word : []));

const isChecking = (task: string): boolean =>
  lintTask.test(task) || taskBesideCheck.test(task) || (verifyingTask.test(task) && !otherWork.test(task));

/** The task in a run of linters that is not known to only read. */
export function unknownTask(words: string[], files: ProjectFiles): string | undefined {
  const code = buildCode(files);
  return tasksOf({ words }).find((task) => (task !== 'clean' && !isChecking(task)) || corrects(task, code));
}

/** The flags with which CI builds and tests, and the tasks that it never runs. */
function flagsOf(ci: CiCommand[]): Argument[] {
  const runs = plainest(ci.filter((run) => tasksOf(run).some((task) => testingTask.test(task))));
  const named = ['check', ...ci.flatMap(tasksOf)];
  return sharedBy(runs.map((run) => argumentsOf(run, takesValue))).filter(([word, value = '']) =>
    excludes.test(word) ? !named.includes(value) : shapesBuild.test(word),
  );
}

/** Gradle's paths for the modules in these folders, if their tests can be left out while those of others run. */
export function projectsApart(folders: string[], files: ProjectFiles): string[] | undefined {
  if (folders.length === 0) return [];
  const code = buildCode(files);
  const paths = folders.map((folder) => `:${folder.slice(0, -1).replaceAll('/', ':')}`);
  const isIncluded = (path: string): boolean =>
    /^(?::[\w-]+)+$/.test(path) && new RegExp(`\\binclude\\b[\\s(,"':\\w-]*["']:?${path.slice(1)}["']`).test(code);
  const hasOthers = files
    .paths()
    .some((path) => /(?:^|\/)src\/test\//.test(path) && !folders.some((folder) => path.startsWith(`${folder}src/`)));
  // A project may be given another folder or name, and other kinds of project have other tasks.
  const isPlain = !/\.projectDir *=|\)\.name *=|\bit\.name *= |multiplatform/i.test(code) && !android.test(code);
  return isPlain && hasOthers && paths.every(isIncluded) ? paths : undefined;
}

/** The further checks and suites that a bare job names, which shows that they need nothing. */
function tasksOfBareJobs(inBareJob: string[], code: string, mayTest: boolean): string[] {
  // Such a task starts a program, which is not read.
  const isProgram = (name: string): boolean => new RegExp(`^(?=.*Exec\\b).*\\b${name}\\b`, 'm').test(code);
  return inBareJob.filter((task) => {
    if ([lintTask, taskBesideCheck, otherWork, needsOtherMachine].some((kind) => kind.test(task))) return false;
    const name = task.replace(/.*:/, '');
    const isSuite = testingTask.test(name) && !/^(?:build|check|test|testClasses)$/.test(name);
    return (isSuite ? mayTest : verifyingTask.test(name)) && !isProgram(name);
  });
}

/** `untested` are the projects whose tests are only compiled. */
export function gradleBuild(files: ProjectFiles, gradle: string, untested: string[] | 'all', ci: CiCommand[]): Build {
  const code = buildCode(files);
  const added = addedTasks(code);
  const inCi = ci.flatMap(tasksOf);
  const ciFlags = flagsOf(ci);
  const needed = (code.match(/\bdependsOn\b.*/g) ?? []).flatMap((line) => line.match(/\w+/g) ?? []);
  const unwanted = [
    ...added.filter((task) => fixer.test(task)),
    ...needed.filter((task) => installer.test(task)),
    ...(corrects('detekt', code) ? ['detekt'] : []),
  ];
  const flags = [
    '--continue --console=plain',
    // Checks run with CI set, where many builds would upload a scan.
    ...(/develocity|gradleEnterprise|buildScan/i.test(code) ? ['--no-scan'] : []),
    ...new Set(unwanted.map((task) => `-x ${task}`)),
    ...spelled(ciFlags),
  ].join(' ');
  const java = Number(/(?:JavaLanguageVersion\.of|jvmToolchain)\((\d+)\)/.exec(code)?.[1] ?? 0);
  const isMultiplatform = /multiplatform/i.test(code);
  const isPlainJava = !isMultiplatform && !android.test(code);
  const runsCheck = inCi.some((task) => wholeCheck.test(task));
  const applied = (plugins: [RegExp, string][]): string[] =>
    plugins.flatMap(([plugin, tasks]) => (plugin.test(code) ? tasks.split(' ') : []));
  const isOwnLint = (task: string): boolean => lintTask.test(task) && registers(code, task.replace(/.*:/, ''));
  const beside = inCi.filter((task) => (taskBesideCheck.test(task) || isOwnLint(task)) && !corrects(task, code));
  const sourceLint = applied(sourceLinters).filter((task) => !corrects(task, code));
  const lint = [
    ...sourceLint,
    ...(runsCheck ? applied([...partsOfCheck, [android, 'lint'], ...(isPlainJava ? partsOfJavaCheck : [])]) : []),
    ...inCi.filter((task) => lintTask.test(task)),
    ...beside,
  ].filter((task) => !corrects(task, code));
  const build = (name: string, tasks: string[], notes: string[] = []): Build => ({
    label: 'Gradle',
    checks:
      tasks.length > 0
        ? [{ name, run: `${gradle} ${[...new Set(tasks)].join(' ')} ${flags}`, heavy: name === 'test' }]
        : [],
    notes: corrects('detekt', code) ? [...notes, 'detekt is left out: with autoCorrect, it rewrites files.'] : notes,
    java,
    hasGate: coverageGate.test(code),
    setsHooks: code.includes('core.hooksPath') || needed.some((task) => /(?:git|commit|push)hooks?$/i.test(task)),
  });

  const missing = missingLibrary(files) ?? (ci.length === 0 && missingWrapperFile(files, 'gradle'));
  if (missing)
    return build(
      'lint',
      [],
      [`Gradle's checks are left out: they need ${posix.join(files.folder, missing)}, which does not exist.`],
    );
  if (android.test(code) && files.folder !== '.' && ci.length === 0)
    return build(
      'lint',
      [],
      [`The Android project in ${files.folder} is left out: it needs the SDK, and CI does not check it.`],
    );
  const harmful =
    added.find((task) => task === 'composeUp' || operationsOf(['gradle', task]).length > 0) ??
    (/\bisRequiredBy\b.*\btest\b/.test(code) ? 'composeUp' : undefined);
  if (harmful)
    return build('lint', sourceLint, [
      `The build and its tests are left out: Gradle runs ${harmful} as a part of them.`,
    ]);
  if (untested === 'all') return build('build', [...lint, 'testClasses']);
  if (ciFlags.some(([word, value]) => excludes.test(word) && value === 'test'))
    return build(
      'build',
      [...lint, android.test(code) ? 'assembleDebug' : 'assemble'],
      ["Gradle's tests are left out, as they are in CI."],
    );
  // CI shows that a suite needs nothing if it runs it in a job that has nothing, unless it starts containers or a browser itself.
  const isProven =
    !/testcontainers|docker|selenium|playwright/i.test(code) &&
    !/testcontainers/i.test(readMatching(files, /\.versions\.toml$/));
  const inBareJob = untested.length > 0 ? [] : ci.filter(({ isBare }) => isBare).flatMap(tasksOf);
  // Two runs of Gradle in one folder wait for each other, so all tasks share a check.
  const further = tasksOfBareJobs(inBareJob, code, isProven && !isMultiplatform);
  if (android.test(code) && !isMultiplatform) {
    // A release may need keys, and its plug-ins may upload what they make.
    const assembles = inCi.some((task) => assemblesRelease.test(task));
    const named = inCi.filter((task) => androidTestTask.test(task) || plainTestTask.test(task));
    const ofModules = inCi
      .filter((task) => /\w:(?:build|check)$/.test(task))
      .map((task) => task.replace(/\w+$/, code.match(otherSuite) ? 'test' : 'check'));
    const tests = [...named, ...(named.length > 0 && !runsCheck ? ofModules : ['test']), ...further];
    return assembles
      ? build(
          'test',
          [...lint, 'assembleDebug', ...tests],
          ['Only the debug variants are assembled. CI builds the release too.'],
        )
      : build('test', [...lint, ...tests]);
  }
  if (isMultiplatform) {
    const { tasks, notes } = multiplatformTasks(code, inCi);
    return build('test', [...(tasks.includes('check') ? beside : lint), ...tasks, ...further], notes);
  }
  const suites = [...new Set([otherSuite, declaredSuite].flatMap((names) => code.match(names) ?? []))].filter((name) =>
    /^[a-z]/.test(name),
  );
  const compiled = untested.map((path) => `${path}:testClasses -x ${path}:test`);
  if (suites.length === 0 && !/\bbrowser ?[({]/.test(code))
    return build('test', ['check', ...beside, ...further, ...compiled]);
  const isRun = (suite: string): boolean =>
    further.some((task) => `:${task}`.endsWith(`:${suite}`)) ||
    (isProven && added.includes(suite) && inBareJob.some((task) => wholeCheck.test(task)));
  const taken = suites.filter((suite) => !/e2e|browser/i.test(suite) && isRun(suite));
  const named = [...further, ...taken.filter((suite) => !further.some((task) => task.endsWith(`:${suite}`)))];
  const isAll = taken.length > 0 && taken.length === suites.length;
  if (isAll && runsCheck) return build('test', ['check', ...beside, ...named]);
  const note =
    "Gradle's integration and browser tests are left out, since they usually need services. `gradle check` runs them.";
  // `check` runs more than the linters that are known here. Its coverage gate may count on the suites that it starts.
  const left = suites.filter((suite) => !taken.includes(suite));
  const isTask = (suite: string): boolean =>
    registers(code, suite) || new RegExp(`\\bval ${suite} by tasks`).test(code);
  const needsThem = left.some((suite) => added.includes(suite)) && coverageGate.test(code);
  const hasOthers =
    added.some((task) => /\wTests?$/.test(task) && !suites.includes(task)) || /\bbrowser ?[({]/.test(code);
  if (runsCheck && left.every(isTask) && !needsThem && !hasOthers) {
    const excluded = left.map((suite) => `-x ${suite}`).filter((flag) => !flags.includes(flag));
    const why = `Left out Gradle's ${listed(left)}, since such tests usually need services.`;
    return build('test', ['check', ...sourceLint, ...beside, ...named, ...compiled, ...excluded], [why]);
  }
  return build('test', [...lint, 'test', ...named, ...compiled], isAll ? [] : [note]);
}

/** CI's own tasks, as far as they run on any machine. Without those, the tests on the JVM. */
function multiplatformTasks(code: string, inCi: string[]): { tasks: string[]; notes: string[] } {
  const excluded = testsOnOtherMachines(code);
  const checking = inCi.filter(
    (task) => (testingTask.test(task) && !lintTask.test(task)) || /(?:^|:)compile\w*Kotlin/.test(task),
  );
  const fit = checking
    .filter((task) => !needsOtherMachine.test(task.replace(/.*:/, '')) && !task.match(otherSuite))
    .filter((task) => !groupsTests.test(task) || (excluded && !/(?:integration|e2e)Test/i.test(code)))
    .map((task) => task.replace(/(?<=^|:)build$/, 'check'));
  const reachesOthers = fit.some((task) => groupsTests.test(task));
  const tests = fit.some((task) => testingTask.test(task)) ? [] : [jvmTestTask(code)];
  const exclusions = reachesOthers ? (excluded ?? []).map((task) => `-x ${task}`) : [];
  const isAll = tests.length + exclusions.length === 0 && fit.length === checking.length;
  const note =
    tests.length > 0
      ? "Only the tests on the JVM are taken. `gradle allTests` runs those of Kotlin's other targets too."
      : "Gradle's tests for browsers, simulators and other operating systems are left out.";
  return { tasks: [...fit, ...tests, ...exclusions], notes: isAll ? [] : [note] };
}

/** A target that only names linters of Gradle becomes a part of the build's own run, for which it would have to wait. */
export function joinLinters(checks: Chosen[], chooser: Chooser): void {
  const main = checks.find(({ offer, text }) => offer.source && text.includes(' --continue'));
  for (const check of checks.filter((each) => main && each !== main && each.folder === main.folder)) {
    const tasks = check.commands.flatMap(({ words }) => (words[0] === 'gradle' ? words.slice(1) : ['-']));
    if (!main || tasks.length === 0 || !tasks.every((task) => lintTask.test(task))) continue;
    const missing = tasks.filter((task) => !main.text.split(' ').includes(task));
    main.text = main.text.replace(' --continue', `${missing.map((task) => ` ${task}`).join('')}$&`);
    chooser.checks = chooser.checks.filter((other) => other !== check);
  }
}
