import { posix } from 'node:path';
import type { Detect, DetectedCheck, WorkflowStep } from '../detection.ts';
import { editRule, formatCheck, formattingOf } from './formatting.ts';
import { runsOf, testedPackages } from './runs.ts';

/** Flags that only add to the output, or leave a report in the project. */
const reportFlags =
  / (?:-v|--?cover|--?failfast|--?(?:coverprofile|covermode|coverpkg|junitfile|jsonfile)[= ](?:"[^"]*"|\S+))(?= |$)/g;

/** It reports every fault, and nothing else. */
function reportingAll(command: string): string {
  const inFull = '--max-issues-per-linter=0 --max-same-issues=0 --fix=false';
  const bare = command.replace(reportFlags, '');
  // A later step may read the report.
  const isTestRun = /^(?:\w+=\S+ )*(?:go test|gotestsum) [^&|;]*$/.test(bare);
  return isTestRun ? bare : command.replace(/\bgolangci-lint(?:\/v\d)? run\b/, `$& ${inFull}`);
}

export const detect: Detect = async (files) => {
  const manifest = files.find('go.work', 'go.mod');
  if (!manifest) return undefined;
  const modules = manifest === 'go.work' ? usedModules(files.read(manifest)) : ['.'];
  const packages = modules.map((folder) => `./${posix.join(folder, '...')}`).join(' ');
  const { inCi, inTargets } = await runsOf(files);
  const tested = testedPackages(files, inCi).join(' ') || packages;

  const checks: DetectedCheck[] = [
    // Without -o, a project with a single main package is left with a binary.
    { name: 'build', run: `go build -o /dev/null ${packages}` },
    { name: 'vet', run: `go vet ${packages}`, unless: 'tool' },
    { name: 'test', run: `go test ${tested}`, heavy: true, unless: 'tool' },
  ];
  const setup: WorkflowStep[] = [{ uses: 'actions/setup-go@v6', with: { 'go-version-file': files.prefix + manifest } }];
  if (files.find('.golangci.yml', '.golangci.yaml', '.golangci.toml', '.golangci.json')) {
    checks.push({ name: 'lint', run: `golangci-lint run ${packages}`, unless: 'tool' });
    setup.push({ uses: 'golangci/golangci-lint-action@v9', with: { 'install-only': true } });
  }
  const formatting = formattingOf(files, [...inCi, ...inTargets]);
  const { formatters, requiresTidyModule } = formatting;
  for (const [at, { name, command }] of formatters.entries())
    checks.push({ name: at === 0 ? 'format' : `format-${name}`, run: formatCheck(command, files) });
  // `-diff` came with Go 1.23.
  if (requiresTidyModule && Number(/^go 1\.(\d+)/m.exec(files.read(manifest))?.[1]) >= 23)
    checks.push({ name: 'tidy', run: 'go mod tidy -diff', unless: 'tool' });
  return {
    label: 'Go',
    checks,
    setup,
    formatter: editRule(formatting, files),
    // `./...` ends at the next go.mod.
    covers: (folder) => modules.some((module) => posix.join(module, '.') === folder),
    finish: reportingAll,
  };
};

function usedModules(workFile: string): string[] {
  const directives = workFile.replace(/\/\/.*/g, '').matchAll(/^use\s*(?:\(([^)]*)\)|(\S+))/gm);
  const folders = [...directives].flatMap(([, block, single]) => (block ?? single ?? '').split(/[\s"]+/));
  return folders.filter((folder) => /^[\w./-]+$/.test(folder));
}
