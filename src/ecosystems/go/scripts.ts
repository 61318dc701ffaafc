/** `go tool` and `go run` start a tool in the version that go.mod declares. */
import type { ScriptSupport } from '../scripts.ts';

const partOfGo = /^(?:cover|covdata|pprof|trace|vet|fix|compile|link|dist|nm|objdump|test2json)$/;
/** Another module's package starts with a host's name. */
const importPath = /^[\w-]+(?:\.[\w-]+)+\//;

export const unwrap: ScriptSupport['unwrap'] = ([program, subcommand, ...rest]) => {
  if (program !== 'go' || (subcommand !== 'tool' && subcommand !== 'run')) return undefined;
  const at = rest.findIndex((word, place) => !word.startsWith('-') && rest[place - 1] !== '-modfile');
  const path = rest[at] ?? '';
  if (at < 0 || (subcommand === 'run' ? !importPath.test(path) : partOfGo.test(path))) return undefined;
  const name = path.replace(/(?:\/v\d+)?(?:@.*)?$/, '').replace(/.*\//, '');
  return [name, ...rest.slice(at + 1)];
};
