/** Chooses Gradle's tasks. Its manifests are programs, which are never run here: their code is read without its comments. */
import { operationsOf } from '../../effects/operations.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { Build } from './build.ts';

const commentOrString = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[\s\S]*?\*\//g;
const fixer = /^(?:spotless\w*Apply|ktlint\w*Format|ktfmtFormat\w*|formatKotlin|googleJavaFormat|licenseFormat)$/;
const usualTask = /\b(?:check|test|Test|classes|compile\w*|\w+Compile|process\w*Resources|generate\w*|jooq\w*)\b/;
const linters: [plugin: RegExp, task: string][] = [
  [/spotless/, 'spotlessCheck'],
  [/jlleitschuh|plugins\.ktlint/, 'ktlintCheck'],
  [/arturbosch\.detekt|plugins\.detekt/, 'detekt'],
];

/** The tasks that the build makes a part of compiling or testing, as in `test.dependsOn flywayMigrate`. */
function addedTasks(code: string): string[] {
  return [...code.matchAll(/\b(?:dependsOn|finalizedBy)\b(.*)/g)].flatMap(({ 1: names = '', index }) => {
    const before = code.slice(Math.max(0, index - 400), index);
    const line = before.slice(before.lastIndexOf('\n') + 1);
    const owner = line.trim() || before.match(/.*\{/g)?.at(-1) || '';
    return usualTask.test(owner) ? (names.match(/\w+/g) ?? []) : [];
  });
}

export function gradleBuild(files: ProjectFiles, gradle: string, mayTest: boolean): Build {
  const scripts = files.paths().filter((path) => /\.gradle(?:\.kts)?$/.test(path));
  const code = files.read(...scripts).replace(commentOrString, '$1');
  const added = addedTasks(code);
  const flags = [
    '--continue --console=plain',
    // Checks run with CI set, where many builds would upload a scan.
    ...(/develocity|gradleEnterprise|buildScan/i.test(code) ? ['--no-scan'] : []),
    ...new Set(added.filter((task) => fixer.test(task)).map((task) => `-x ${task}`)),
  ].join(' ');
  const java = Number(/(?:JavaLanguageVersion\.of|jvmToolchain)\((\d+)\)/.exec(code)?.[1] ?? 0);
  const isAndroid = /com\.android\.(?:application|library)|plugins\.android\./.test(code);
  const inCi = files
    .automation()
    .match(
      /(?<=^[^#\n]*gradlew?\b.* )(?:spotlessCheck|ktlintCheck|ktfmtCheck|lintKotlin|detekt|apiCheck|checkstyleMain|lint|lintDebug)(?=\s|$)/gm,
    );
  const androidTests = /(?<=^[^#\n]*gradlew?\b.* )test\w*UnitTest\b/m.exec(files.automation()) ?? [];
  const lint = [...new Set([...linters.flatMap(([plugin, task]) => (plugin.test(code) ? task : [])), ...(inCi ?? [])])];
  const build = (name: string, tasks: string[], notes: string[] = []): Build => ({
    label: 'Gradle',
    checks: tasks.length > 0 ? [{ name, run: `${gradle} ${tasks.join(' ')} ${flags}`, heavy: name === 'test' }] : [],
    notes,
    java,
  });

  const harmful =
    added.find((task) => task === 'composeUp' || operationsOf(['gradle', task]).length > 0) ??
    (/\bisRequiredBy\b.*\btest\b/.test(code) ? 'composeUp' : undefined);
  if (harmful)
    return build('lint', lint, [`The build and its tests are left out: Gradle runs ${harmful} as a part of them.`]);
  if (!mayTest) return build('build', [...lint, 'testClasses']);
  // Two runs of Gradle in one folder wait for each other, so all tasks share a check.
  if (isAndroid && !/multiplatform/i.test(code)) return build('test', [...lint, 'test']);
  if (/(?:integration|e2e|functional|acceptance|browser)Test|\bbrowser ?[({]/i.test(code))
    return build(
      'test',
      [...lint, ...(/multiplatform/i.test(code) ? ['jvmTest', ...androidTests] : ['test'])],
      [
        "Gradle's integration and browser tests are left out, since they usually need services. `gradle check` runs them.",
      ],
    );
  return build('test', ['check']);
}
