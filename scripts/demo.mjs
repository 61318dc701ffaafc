// `npm start` plays the repair loop on examples/basic; `npm start -- <dir>` runs a project's checks in a copy of it.
import { mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { checkCopyOf } from './demo/check-copy.mjs';
import { playLoop } from './demo/play-loop.mjs';

function fail(message) {
  console.error(`${message}\nUsage: npm start [-- <dir>]`);
  process.exit(2);
}

const [given, ...extra] = process.argv.slice(2);
if (extra.length > 0) fail('Name one folder at most.');
// npm runs scripts in the package's folder, and keeps the caller's in INIT_CWD.
const dir = given === undefined ? undefined : resolve(process.env.INIT_CWD ?? '.', given);
if (dir && !statSync(dir, { throwIfNoEntry: false })?.isDirectory()) fail(`${dir} is not a folder.`);

const temporary = realpathSync.native(mkdtempSync(join(tmpdir(), 'turngate-demo-')));
process.on('exit', (code) => {
  // A red run names its full logs, so they stay.
  const unwanted = dir && code === 1 ? join(temporary, 'copy') : temporary;
  rmSync(unwanted, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

process.exitCode = dir ? await checkCopyOf(realpathSync.native(dir), temporary) : playLoop(temporary);
