import { posix } from 'node:path';
import { foldersAbove } from '../../platform/paths.ts';
import { commandsInCi } from '../ci-commands.ts';
import type { Detect, DetectedCheck, WorkflowStep } from '../detection.ts';
import { filesAt } from '../project-files.ts';
import { wordsOfTaskPrograms } from '../task-runners/task-programs.ts';
import { editRule, formatCheck, formatterRunsIn, formattingOf } from './formatting.ts';
import { reportingAll, showingSkips, spellOutCoverageRun, withInstalledLinter } from './reports.ts';
import {
  addRaceDetector,
  leaveModulesToOwnChecks,
  notesOnShortTests,
  repeatsWithoutTags,
  runsOf,
  testedPackages,
  testsWholeModule,
  uncheckedTags,
  usualFlagsOfTests,
} from './runs.ts';
import { keepToOwnSystem } from './systems.ts';
import { variablesOfCi } from './variables.ts';

export const detect: Detect = async (files) => {
  const manifest = files.find('go.work', 'go.mod');
  if (!manifest) return undefined;
  const modules = manifest === 'go.work' ? usedModules(files.read(manifest)) : ['.'];
  const packages = modules.map((folder) => `./${posix.join(folder, '...')}`).join(' ');
  const { inCi, inTargets } = await runsOf(files);
  const tested = testedPackages(files, inCi).join(' ') || packages;
  const { tags = '', race = '' } = (await usualFlagsOfTests(files)) ?? {};

  // Without -o, a project with a single main package is left with a binary.
  const build = `go build -o /dev/null ${packages}`;
  const checks: DetectedCheck[] = [
    { name: 'build', run: build },
    { name: 'vet', run: `go vet ${packages}`, unless: 'tool' },
    // If none of the packages that CI tests is fit to run here, the others may be.
    ...[...new Set([`${race}${tags} ${tested}`, ` ${tested}`, ` ${packages}`])].map(
      (each): DetectedCheck => ({ name: 'test', run: `go test${each}`, heavy: true, unless: 'tool' }),
    ),
  ];
  const setup: WorkflowStep[] = [{ uses: 'actions/setup-go@v6', with: { 'go-version-file': files.prefix + manifest } }];
  const inPrograms = wordsOfTaskPrograms(files);
  if (/ staticcheck \.\//.test(inPrograms))
    checks.push({ name: 'staticcheck', run: `staticcheck ${packages}`, unless: 'tool' });
  // The linter looks for its settings in the folders above a module too.
  const hasSettings = foldersAbove(files.folder).some((folder) =>
    filesAt(folder, files).find('.golangci.yml', '.golangci.yaml', '.golangci.toml', '.golangci.json'),
  );
  if (hasSettings || inPrograms.includes('golangci-lint run')) {
    checks.push({ name: 'lint', run: `golangci-lint run ${packages}`, unless: 'tool' });
    setup.push({ uses: 'golangci/golangci-lint-action@v9', with: { 'install-only': true } });
  }
  const formatting = formattingOf(files, modules, [...inCi, ...inTargets, formatterRunsIn(inPrograms, files)]);
  const { formatters, requiresTidyModule, requiresFormatOfLinter, requiresFixes } = formatting;
  for (const [at, { name, command }] of formatters.entries())
    checks.push({ name: at === 0 ? 'format' : `format-${name}`, run: formatCheck(command, files) });
  if (requiresFormatOfLinter)
    checks.push({
      name: formatters.length > 0 ? 'format-golangci' : 'format',
      run: 'golangci-lint fmt --diff',
      unless: 'tool',
    });
  // `-diff` came with Go 1.23.
  if (requiresTidyModule && Number(/^go 1\.(\d+)/m.exec(files.read(manifest))?.[1]) >= 23)
    checks.push({ name: 'tidy', run: 'go mod tidy -diff', unless: 'tool' });
  if (requiresFixes) checks.push({ name: 'lint-go-fix', run: `go fix -diff ${packages}`, unless: 'tool' });
  const ofWholeModule = await testsWholeModule(files);
  const plainBuilds = await commandsInCi(files, /^go build(?!.* --?tags\b).* \.\/\.{3}$/);
  const buildTags = plainBuilds.some(({ folder }) => folder === '.') ? '' : tags;
  const withVariables = await variablesOfCi(files);
  const notes: string[] = [];
  return {
    label: 'Go',
    notes,
    checks,
    setup,
    formatter: editRule(formatting, files),
    // `./...` ends at the next go.mod.
    covers: (folder) => modules.includes(folder),
    arrange(given, chooser) {
      const tests = given.flatMap(({ tools }) =>
        tools.filter(({ role, folder }) => role === 'test' && folder === files.folder),
      );
      // The usual run has given way to a step for a few packages, and CI's run over the others could not be taken.
      // Tests that are picked by name are no suite, so the main one is where init cannot follow.
      const lacksRest =
        (ofWholeModule || tests.every(({ limits }) => limits.length > 0)) &&
        tests.length > 0 &&
        !tests.some(({ targets, limits }) => targets.includes('.') && limits.length === 0);
      const rest = lacksRest
        ? chooser.take({
            text: `go test${race}${tags} ${packages}`,
            folder: files.folder,
            role: 'test',
            name: 'test',
            isRequired: true,
          })
        : [];
      for (const check of rest) check.heavy = true;
      const chosen = [...given.filter((check) => chooser.checks.includes(check)), ...rest];
      for (const check of chosen) {
        if (check.offer.isGuess) check.text = check.text.replace(/^go vet(?= )/, `$&${tags}`);
        if (check.offer.text === build) check.text = check.text.replace(/^go build/, `$&${buildTags}`);
        spellOutCoverageRun(check, files);
        keepToOwnSystem(check, [...inCi, ...inTargets].flat());
      }
      const repeats = [...leaveModulesToOwnChecks(chosen, files, modules), ...repeatsWithoutTags(chosen, files, inCi)];
      chooser.checks = chooser.checks.filter((check) => !repeats.includes(check));
      addRaceDetector(chosen, files, inCi);
      for (const tags of uncheckedTags(chosen, files, inCi)) {
        const text = `go build -tags ${tags} -o /dev/null ./...`;
        chooser.take({
          text,
          folder: files.folder,
          role: 'build',
          name: `build-${tags.split(',')[0]}`,
          isRequired: true,
        });
      }
      notes.push(
        ...notesOnShortTests(
          chosen.filter((check) => !repeats.includes(check)),
          inCi,
        ),
      );
    },
    finish(command, folder, commands) {
      const place = files.below(folder);
      return withVariables(showingSkips(reportingAll(withInstalledLinter(command, place)), place), commands);
    },
  };
};

function usedModules(workFile: string): string[] {
  const directives = workFile.replace(/\/\/.*/g, '').matchAll(/^use\s*(?:\(([^)]*)\)|(\S+))/gm);
  const folders = [...directives].flatMap(([, block, single]) => (block ?? single ?? '').split(/[\s"]+/));
  return folders.filter((folder) => /^[\w./-]+$/.test(folder)).map((folder) => posix.join(folder, '.'));
}
