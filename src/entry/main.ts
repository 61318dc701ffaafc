/** The program's entry: loads the hook's bundle or the CLI's, never both. It is built to parse on old versions of Node. */
import { join } from 'node:path';
import type * as Cli from '../cli/main.ts';
import type * as Hook from '../hook/main.ts';
import { codeCacheFolderName, stateFolder } from '../platform/folders.ts';
import { shortHash } from '../platform/hash.ts';
import { openCodeCache } from './code-cache.ts';
import { openBundle, runBundle } from './load-bundle.ts';

const args = process.argv.slice(2);
const isHook = args[0] === 'hook' && !args.includes('--help');

function refuseOldNode(): void {
  const problem = `turngate needs Node 20 or later, but this is Node ${process.versions.node}.`;
  // The launcher catches this, and tells the person in the host's own format.
  if (require.main?.filename !== __filename) throw new Error(problem);
  process.stderr.write(`${problem}\n`);
  if (!isHook) {
    process.exitCode = 2;
    return;
  }
  process.stdout.write('{}\n');
  // The host may still be writing the payload, and may never close the pipe.
  process.stdin.on('error', () => {}).resume();
  setTimeout(() => process.exit(0), 1000).unref();
}

function startHook(): void {
  const bundle = openBundle(join(__dirname, 'hook.code'));
  // Each host and event has a cache of its own, so that a tool call does not load what a stop compiled.
  const name = `${bundle.index.id}-${process.version}-${process.arch}-${shortHash(args.slice(1, 3).join())}`;
  const cache = openCodeCache(join(stateFolder(), codeCacheFolderName, name));
  runBundle<typeof Hook>(bundle, cache).runHook(args.slice(1), cache.save);
}

if (Number.parseInt(process.versions.node, 10) < 20) refuseOldNode();
else if (isHook) startHook();
else runBundle<typeof Cli>(openBundle(join(__dirname, 'cli.code'))).runCli(args);
