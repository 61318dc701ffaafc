// Compares the guard's PowerShell parser with PowerShell's own, which must be on the PATH as `pwsh`. Nothing is run.
// Usage: node scripts/compare-powershell.mjs <file with a JSON list of commands or scripts>
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const entryPoints = [beside('../src/effects/shells/powershell/parse.ts')];
const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', write: false });
const { parse } = await import(
  `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`
);

const [file] = process.argv.slice(2);
const texts = JSON.parse(readFileSync(file, 'utf8'));
const args = ['-NoProfile', '-File', beside('compare-powershell.ps1'), file];
const references = JSON.parse(execFileSync('pwsh', args, { encoding: 'utf8', maxBuffer: 1 << 28 }));

const wordOf = (node) => (node.type === 'parameter' ? `-${node.name}` : node.type === 'text' ? node.text : '?');

function commandsIn(node) {
  if (typeof node !== 'object' || node === null) return [];
  const inner = Object.values(node).flatMap(commandsIn);
  return node.type === 'command' ? [[node.name, ...node.args].map(wordOf), ...inner] : inner;
}

const listed = (commands) => (commands ?? []).map((words) => JSON.stringify(words)).sort();
const counts = { same: 0, different: 0, unread: 0, invalid: 0, invalidButRead: 0, commands: 0 };
for (const [index, text] of texts.entries()) {
  const { valid, commands } = references[index];
  const { script, error } = parse(text);
  const [ours, theirs] = [listed(commandsIn(script)), listed(commands)];
  const ifValid = error ? 'unread' : ours.join() === theirs.join() ? 'same' : 'different';
  const outcome = valid ? ifValid : error ? 'invalid' : 'invalidButRead';
  counts[outcome]++;
  if (valid) counts.commands += theirs.length;
  const only = (some, others) => some.find((command) => !others.includes(command))?.slice(0, 200);
  if (outcome === 'unread') console.log(`${index}: ${error}: ${text.split('\n')[error.match(/\d+$/) - 1]}`);
  if (outcome === 'different') console.log(`${index}: read ${only(ours, theirs)}, not ${only(theirs, ours)}`);
}
console.log(counts);
process.exitCode = counts.different > 0 ? 1 : 0;
