import assert from 'node:assert/strict';
import { compare } from '../compare.mjs';
import { duration, median, memory, number, target } from '../figures.mjs';
import { Project } from '../project.mjs';

const counted = 'echo >> "$HOME/runs"';

/** Each package depends on the one before it, so a change in the first affects them all. */
function workspaceOf(size) {
  const files = { 'package.json': { name: 'root', workspaces: ['packages/*'] } };
  for (let index = 0; index < size; index++) {
    const dependencies = index > 0 ? { [`p${index - 1}`]: '*' } : {};
    files[`packages/p${index}/package.json`] = { name: `p${index}`, dependencies };
    for (let file = 0; file < 25; file++) files[`packages/p${index}/src/f${file}.js`] = `export const n = ${file};\n`;
  }
  const build = { run: counted, scope: 'affected' };
  return new Project({ files, config: { checks: { build, test: { ...build, after: ['build'] } } } }).install();
}

function stopIn(size) {
  const project = workspaceOf(size);
  let edits = 0;
  return (run) => {
    project.fireQuietly('UserPromptSubmit');
    project.edit({ 'packages/p0/src/f0.js': `export const n = -${++edits};\n` });
    const before = project.checkRuns();
    project.fireQuietly('Stop', {}, run);
    assert.equal(project.checkRuns() - before, 2 * size, 'both checks must run once in each package');
  };
}

export default {
  id: 'packages',
  title: 'A change that affects every package',
  run({ quick }) {
    const sizes = [50, 100, 200];
    const rounds = quick ? 1 : 5;
    const results = compare(Object.fromEntries(sizes.map((size) => [size, stopIn(size)])), rounds);
    const perPackage = (size) => median(results[size].times) / size;
    const lines = sizes.map((size) => [
      String(size),
      duration(results[size].times),
      `${number(perPackage(size), 1)} ms`,
      memory(results[size].mb),
    ]);
    const growth = perPackage(200) / perPackage(50);
    return {
      lines: [['Packages', 'Stop', 'Per package', 'Peak memory'], ...lines],
      targets: [target('200 packages: each costs at most 1.25× one of 50', growth, (ratio) => ratio <= 1.25)],
      note: `Rounds: ${rounds}.`,
    };
  },
};
