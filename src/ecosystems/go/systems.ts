/** A project may run one command for each `GOOS`, or be for one of them alone. */
import type { HazardInSettings } from '../choosing/catalog.ts';
import type { Chosen } from '../choosing/chooser.ts';
import type { Command } from '../scripts.ts';

const targetSystem = /^(?:GO(?:OS|ARCH)=\w+ )+/;

/** Of such runs, the check is the one for the machine that it is on. */
export function keepToOwnSystem(check: Chosen, runs: Command[]): void {
  const lines = check.commands.map(({ words }) => words.join(' '));
  const systems = runs.filter(({ words }) => lines.includes(words.join(' '))).map(({ variables }) => variables?.GOOS);
  const isUsual = (system = 'linux'): boolean => system === 'linux' || system === 'darwin';
  if (new Set(systems).size > 1 && systems.some(isUsual)) check.text = check.text.replace(targetSystem, '');
}

const systems =
  /^(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows)$/;

/** False where the constraint is not plain enough to tell. */
function isForOtherSystem(path: string, code: string): boolean {
  const own = process.platform === 'win32' ? 'windows' : process.platform;
  const fails = (term: string): boolean =>
    term === `!${own}` || (term === 'unix' ? own === 'windows' : systems.test(term) && term !== own);
  const [, inName = ''] = /_([a-z\d]+?)(?:_(?:amd64|arm64|arm|386|wasm))?(?:_test)?\.go$/.exec(path) ?? [];
  const [, constraint = ''] = /^\/\/go:build (.*)/m.exec(code.split(/^package /m, 1)[0] ?? '') ?? [];
  const isUnmet = constraint.split('||').every((all) => all.split('&&').some((term) => fails(term.trim())));
  return (inName !== 'unix' && fails(inName)) || (!constraint.includes('(') && isUnmet);
}

/** Go fails where the build constraints leave it no file. */
export const hasNoFilesHere: HazardInSettings = ({ words, variables }, files) => {
  if (variables?.GOOS || !/^(?:go (?:test|vet|build)|golangci-lint run|staticcheck|gotestsum)\b/.test(words.join(' ')))
    return undefined;
  const sources = files.paths().filter((path) => path.endsWith('.go'));
  return sources.length > 0 && sources.every((path) => isForOtherSystem(path, files.read(path)))
    ? { why: 'finds only files for another operating system' }
    : undefined;
};
