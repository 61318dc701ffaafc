import { posix } from 'node:path';
import type { Detect, DetectedCheck, WorkflowStep } from '../detection.ts';

/** Without it, `go build` leaves a binary behind in a project with a single main package. */
const NOWHERE = process.platform === 'win32' ? 'NUL' : '/dev/null';

export const detect: Detect = (files) => {
  const manifest = files.find('go.work', 'go.mod');
  if (!manifest) return undefined;
  const modules = manifest === 'go.work' ? usedModules(files.read(manifest)) : ['.'];
  const packages = modules.map((folder) => `./${posix.join(folder, '...')}`).join(' ');

  const checks: DetectedCheck[] = [
    { name: 'build', run: `go build -o ${NOWHERE} ${packages}` },
    { name: 'vet', run: `go vet ${packages}`, after: ['build'] },
    { name: 'test', run: `go test ${packages}`, after: ['build'], heavy: true },
  ];
  const setup: WorkflowStep[] = [{ uses: 'actions/setup-go@v6', with: { 'go-version-file': files.prefix + manifest } }];
  const notes: string[] = [];
  if (files.find('.golangci.yml', '.golangci.yaml', '.golangci.toml', '.golangci.json')) {
    if (files.hasProgram('golangci-lint')) {
      const inFull = '--max-issues-per-linter=0 --max-same-issues=0 --fix=false';
      checks.push({ name: 'lint', run: `golangci-lint run ${inFull} ${packages}`, after: ['build'] });
      setup.push({ uses: 'golangci/golangci-lint-action@v9', with: { 'install-only': true } });
    } else notes.push('golangci-lint is configured but not installed, so it is not among the checks.');
  }
  return {
    label: 'Go',
    checks,
    notes,
    setup,
    formatter: { name: 'gofmt', extensions: ['go'], format: 'gofmt -w {file}' },
  };
};

function usedModules(workFile: string): string[] {
  const directives = workFile.replace(/\/\/.*/g, '').matchAll(/^use\s*(?:\(([^)]*)\)|(\S+))/gm);
  const folders = [...directives].flatMap(([, block, single]) => (block ?? single ?? '').split(/[\s"]+/));
  return folders.filter((folder) => /^[\w./-]+$/.test(folder));
}
