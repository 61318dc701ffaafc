/** The program's entry: loads the hook's bundle or the people's, never both. */
import { join } from 'node:path';
import type * as Cli from '../cli/main.ts';
import type * as Hook from '../hook/main.ts';
import { loadParts } from './load-parts.ts';

const args = process.argv.slice(2);

if (args[0] === 'hook' && !args.includes('--help')) {
  const program = loadParts<typeof Hook>(join(__dirname, 'hook.code'), args.slice(1, 3).join());
  program.exports.runHook(args.slice(1), program.remember);
} else {
  (require(join(__dirname, 'cli.code')) as typeof Cli).runCli(args);
}
