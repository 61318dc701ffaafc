/** The targets of a folder's Makefile, justfile, Taskfile or mise.toml whose names say that they check. */
import type { Role } from '../choosing/roles.ts';
import type { ProjectFiles } from '../project-files.ts';
import { taskFilesOf } from './index.ts';
import { readerOf } from './scripts.ts';
import { withVerdict } from './verdicts.ts';

/** Best first. `build` is not among them: in these files it as often makes an image or a release. */
const targetNames: [Role, string][] = [
  ['lint', 'lint-check check-lint lint vet clippy'],
  ['format', 'format-check fmt-check check-format check-fmt'],
  ['types', 'typecheck type-check check-types types mypy'],
  ['test', 'test-unit unit-test unit-tests unittest test tests'],
  ['check', 'check'],
];

/** `ci` are the commands of CI. A runner that is not installed, and that CI does without, is only some people's habit. */
export function targetChecks(files: ProjectFiles, ci: string[]): { role: Role; text: string }[] {
  const isInUse = (runner: string): boolean =>
    ci.length === 0 || ci.some((text) => text.split(' ').includes(runner)) || files.hasProgram(runner);
  return (['just', 'task', 'mise', 'make'] as const)
    .filter((runner) => runner === 'make' || isInUse(runner))
    .flatMap((runner) => {
      const file = taskFilesOf[runner].find((name) => files.list('.').includes(name));
      const tasks = file && readerOf[runner](file, (path) => files.read(path) || undefined, new Map());
      if (!tasks || tasks.fault) return [];
      const canStart = (name: string): boolean => !tasks.linesOf([name]).some(({ needsInput }) => needsInput);
      return targetNames.flatMap(([role, names]) => {
        const [name] = names
          .split(' ')
          .flatMap((wanted) => tasks.names.filter((each) => each.replace(/[_:]/g, '-') === wanted && canStart(each)));
        const text =
          name && withVerdict({ text: `${runner === 'mise' ? 'mise run' : runner} ${name}`, folder: '.' }, files);
        return text ? { role, text } : [];
      });
    });
}
