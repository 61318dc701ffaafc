/** Which commands of a POSIX command line decide its exit code. */
import { type Command, forEachChild, type Pipeline, parse, type SyntaxNode } from 'unbash';

const nameOf = (node?: SyntaxNode): string => (node?.type === 'Command' && node.name?.value) || '';

const shortens = /^(?:tail|head|cat|less|more)$/;
const filters = /^(?:tail|head|cat|less|more|tee|sed|awk|cut|sort|uniq|tr|ts|grep)$/;

function pipelinesOf(node: SyntaxNode): Pipeline[] {
  if (node.type === 'Pipeline') return [node];
  if (node.type === 'Statement') return node.background ? [] : pipelinesOf(node.command);
  const inner: Pipeline[] = [];
  if (['AndOr', 'Subshell', 'BraceGroup', 'CompoundList'].includes(node.type))
    forEachChild(node, (child) => void inner.push(...pipelinesOf(child)));
  return inner;
}

/**
 * Rewrites `tool | tail` and `tool | tee log` so that they end with the tool's exit code, in any POSIX shell. Filters
 * that only shorten the output are dropped. A pipe that ends in `grep` is a test in itself, and one that starts with
 * a program for which `isPlain` holds has no verdict to lose; both stay as they are.
 */
export function exposeExitCode(text: string, isPlain: (program: string) => boolean): string {
  const { commands, errors } = text.includes('|') && !text.includes('<<') ? parse(text) : { commands: [], errors: [] };
  let rewritten = text;
  for (const { prefixes, commands: stages } of errors?.length ? [] : commands.flatMap(pipelinesOf).reverse()) {
    // In `git ls-files | xargs eslint | tail`, the verdict is that of the last stage before the filters.
    const [first, ...rest] = stages.slice(
      Math.max(
        0,
        stages.findLastIndex((stage) => !filters.test(nameOf(stage))),
      ),
    );
    const last = rest.at(-1);
    if (!first || !last || prefixes.length > 0 || isPlain(nameOf(first)) || /^(?:rg|find|ls)$/.test(nameOf(first)))
      continue;
    if (nameOf(last) === 'grep' || filters.test(nameOf(first))) continue;
    const kept = rest.filter((stage) => !shortens.test(nameOf(stage)) || (stage as Command).redirects.length > 0);
    const [tool, ...pipe] = [first, ...kept].map(({ pos, end }) => text.slice(pos, end));
    const exposed =
      pipe.length === 0
        ? tool
        : `( { { { ${tool}; } 8>&- 9>&-; echo $? >&8; } | { ${pipe.join(' | ')}; } >&9; } 8>&1 | { read -r code; exit "$code"; } ) 9>&1`;
    rewritten = rewritten.slice(0, first.pos) + exposed + rewritten.slice(last.end);
  }
  return rewritten;
}

const stopsAtFailure = /\bset +-[a-z]*e|errexit|^#!.* -[a-z]*e|\btrap .*\bERR\b/m;
const readsExitCode = /\$\?|PIPESTATUS|\bwait [-"$%]/;

/**
 * Where the commands start that may fail while the text succeeds, as in `a || true`, `a; b`, `a & b`, `a | tail` or a loop.
 * A runner that gives each line a shell of its own stops at the first that fails.
 */
export function lostFailures(text: string, hasShellPerLine: boolean): number[] {
  const { commands, errors } = parse(text);
  const [stops, reads] = [stopsAtFailure.test(text), readsExitCode.test(text)];
  const codeOf = ({ pos, end }: SyntaxNode): string => text.slice(pos, end);
  const succeeds = (node: SyntaxNode): boolean =>
    /^(?:true|:|echo|printf)$/.test(nameOf(node)) || codeOf(node) === 'exit 0';
  // Any other `grep` is a test in itself.
  const isFilter = (node: SyntaxNode): boolean =>
    nameOf(node) === 'grep' ? / -\w*v/.test(codeOf(node)) : filters.test(nameOf(node));

  const inSequence = (statements: readonly SyntaxNode[], counts: boolean, isTop = false): number[] =>
    statements.flatMap((each, at) => {
      const next = statements[at + 1];
      const endsShell =
        !next || (isTop && hasShellPerLine && text.slice(each.pos, next.pos).trimStart().includes('\n'));
      return lostIn(each, counts && (endsShell || stops || reads));
    });

  function lostIn(node: SyntaxNode, counts: boolean): number[] {
    switch (node.type) {
      case 'Command':
        return counts ? [] : [node.pos];
      case 'Statement':
        return lostIn(node.command, counts && (!node.background || reads));
      case 'CompoundList':
        return inSequence(node.commands, counts);
      case 'Subshell':
      case 'BraceGroup':
        return lostIn(node.body, counts);
      case 'For':
      case 'While':
        // Only the last round would count.
        return inSequence(node.body.commands, counts && (stops || reads));
      case 'If': {
        const branches = [node.then, ...(node.else ? [node.else] : [])];
        const onlyTells =
          node.elif.length === 0 && branches.every((each) => each.commands.every(({ command }) => succeeds(command)));
        return [...(onlyTells ? lostIn(node.clause, false) : []), ...branches.flatMap((each) => lostIn(each, counts))];
      }
      case 'AndOr':
        return node.commands.flatMap((each, at) => {
          const handler = node.operators.indexOf('||', at);
          if (handler < 0) return lostIn(each, counts);
          // Any other handler may end the script, or note the failure for later.
          return lostIn(each, !node.commands.slice(handler + 1).every(succeeds));
        });
      case 'Pipeline': {
        const [first, ...rest] = node.commands;
        const isFiltered = node.prefixes.length === 0 && rest.length > 0 && rest.every(isFilter);
        return first && isFiltered ? lostIn(first, counts && (reads || text.includes('pipefail'))) : [];
      }
      default:
        return [];
    }
  }
  return errors?.length ? [] : inSequence(commands, true, true);
}
