/** The test functions of a Go file, which `go test` can skip one by one. */
import type { Part } from '../choosing/suites/definitions.ts';
import type { SuiteParts } from '../choosing/suites/signs.ts';
import { withoutUnfit } from './test-files.ts';

export const functionName = ({ code }: Part): string | undefined =>
  /^func ((?:Test(?!Main\b)|Example|Fuzz)\w*)\(/.exec(code)?.[1];

/** Where the names start in the flag by which unfit files are skipped. */
const skipFlag = ' -skip "^(';

/** The unfit functions join those of the unfit files. Before Go 1.20, or beside the project's own `-skip`, their files go. */
export function withoutFunctions(text: string, parts: SuiteParts): string | undefined {
  const { unfit, fit, unfitFunctions } = parts;
  if (unfitFunctions.length === 0) return withoutUnfit(text, parts);
  const holders = unfitFunctions.map(({ test }) => test);
  const version = Number(/^go 1\.(\d+)/m.exec(parts.files.code('go.mod'))?.[1]);
  if (!(version >= 20) || !/\bgo test /.test(text) || / -(?:skip|args)\b/.test(text))
    return withoutUnfit(text, {
      ...parts,
      unfit: [...unfit, ...holders],
      fit: fit.filter((test) => !holders.includes(test)),
    });
  const names = [...new Set(unfitFunctions.flatMap(({ names }) => names))].join('|');
  const rest = withoutUnfit(text, parts);
  return rest?.includes(skipFlag)
    ? rest.replace(skipFlag, `${skipFlag}${names}|`)
    : rest && `${rest}${skipFlag}${names})\\b"`;
}
