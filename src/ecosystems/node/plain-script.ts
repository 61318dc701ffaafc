/** The commonest way to run a script, read without the rest of the ecosystems: the guard meets it on most calls. */
import { manifestName } from './layout.ts';

/**
 * For `npm test`, `pnpm lint` and the like: the script's text, between those that run before and after it. Empty if the
 * command runs no script. Undefined where it takes the full reader in scripts.ts to tell.
 */
export function plainScript(
  [program = '', ...words]: string[],
  read: (name: string) => string | undefined,
): string[] | undefined {
  if (!/^(npm|pnpm|yarn|bun)$/.test(program)) return undefined;
  const [first = '', ...rest] = words;
  if (first[0] === '-' || first.startsWith('workspace')) return undefined;
  const byRun = first === 'run' || first === 'run-script';
  if (
    !byRun &&
    (program === 'npm'
      ? !/^(test|start)$/.test(first)
      : /^(install|i|add|remove|exec|dlx|x|publish)$/.test(first) ||
        (program === 'bun' && /^(test|build)$/.test(first)))
  )
    return [];
  const [name = '', ...args] = byRun ? rest : words;
  // npm keeps the flags before `--` for itself.
  if (name[0] === '-' || (program === 'npm' && args[0]?.[0] === '-' && args[0] !== '--')) return undefined;
  try {
    const { scripts = {} } = JSON.parse(read(manifestName) ?? '');
    if (typeof scripts[name] !== 'string') return program === 'npm' || !byRun ? [] : undefined;
    const given = args.filter((arg) => arg !== '--').map((arg) => `'${arg.replaceAll("'", "'\\''")}'`);
    return [scripts[`pre${name}`], [scripts[name], ...given].join(' '), scripts[`post${name}`]].filter(
      (text) => typeof text === 'string',
    );
  } catch {
    return undefined;
  }
}
