import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'unbash';
import { expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse.ts';
import { checkout, scratch } from '../support/scratch.js';

const read = (file) => fs.readFileSync(path.join(checkout, file), 'utf8');
const pages = [
  'README.md',
  'ARCHITECTURE.md',
  ...fs.readdirSync(path.join(checkout, 'docs')).map((name) => `docs/${name}`),
];
const found = (pattern, pick = (text) => text) =>
  pages.flatMap((page) => [...pick(read(page)).matchAll(pattern)].map((match) => [page, match[1]]));
const withoutBlocks = (text) => text.replace(/^```[\s\S]*?^```/gm, '');
const shellLines = found(/^```sh\n([\s\S]*?)^```/gm).flatMap(([page, block]) =>
  block
    .trim()
    .split('\n')
    .map((line) => [page, line]),
);
const argumentsOf = (line) => {
  const { command } = parse(line).commands[0];
  return (command.commands?.[0] ?? command).suffix.map((word) => word.value);
};

test.each(found(/^```jsonc\n([\s\S]*?)^```/gm))('a config in %s is valid', (page, text) => {
  expect(parseConfig(page, text).problems).toEqual([]);
});

/** These wait for a person, run until interrupted or name something of the reader's: only their arguments are checked. */
const notRunnable = /^turngate (trust$|nap|why \S|untrust \S|log .*--follow)/;

test('every turngate command in a shell block exits 0, or as its comment says', () => {
  const project = scratch({
    config: { checks: { lint: 'exit 0', types: 'exit 0' }, guard: true, context: { text: 'Hello.' } },
  });
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  project.hook('cursor', 'stop', { status: 'completed', loop_count: 0 });
  const lines = [...new Set(shellLines.map(([, line]) => line).filter((line) => line.startsWith('turngate ')))];
  expect(lines.length).toBeGreaterThan(20);
  for (const line of lines) {
    const [command, comment = ''] = line.split(/\s+#/);
    if (/^turngate (simulate|uninstall|doctor)/.test(command))
      project.run(['install', 'cursor', 'claude-code', 'codex', 'gemini-cli', 'copilot-cli']);
    const args = [...argumentsOf(command), ...(notRunnable.test(command) ? ['--help'] : [])];
    const { status, stdout, stderr } = project.run(args);
    // Node also exits 1 when it crashes, so a sample that is meant to fail must say so, and must print no stack.
    expect.soft(status, `${line}\n${stdout}${stderr}`).toBe(Number(comment.match(/\bexits (\d+)/)?.[1] ?? 0));
    expect.soft(stderr, line).not.toMatch(/^\s+at \S/m);
  }
});

test('every turngate command in running text has that name and those options', () => {
  const project = scratch({ git: false });
  for (const line of new Set(found(/`turngate ([a-z][^`]*)`/g, withoutBlocks).map(([, words]) => words))) {
    const { status, stderr } = project.run([...line.split(/\s+/), '--help']);
    expect(status, `${line}\n${stderr}`).toBe(0);
  }
});

test('every command has help with an example that it accepts', () => {
  const project = scratch({ git: false });
  const names = project.run(['--help']).stdout.match(/(?<=^ {2})[a-z]+(?= {2})/gm);
  expect(names.map((name) => `${name}.ts`).sort()).toEqual(
    fs.readdirSync(path.join(checkout, 'src/cli/commands')).sort(),
  );
  for (const name of names) {
    const [example] = project
      .run([name, '--help'])
      .stdout.split(/Examples?:/)[1]
      .match(/turngate .*/g)
      .slice(-1);
    expect(project.run([...argumentsOf(example), '--help']).status, example).toBe(0);
  }
});

/** Scripts that a page's examples assume in the reader's project, and that this package does not have. */
const scriptsOfTheReader = { 'docs/guard.md': ['x'] };

test('every npm script that the docs name exists, and nothing fetches turngate from a registry', () => {
  const { scripts } = JSON.parse(read('package.json'));
  const named = found(/\bnpm (?:run(?:-script)? (?:-\S+ )*|(?=(?:start|test)\b))([\w:-]+)/g);
  const own = named.filter(([page, script]) => !scriptsOfTheReader[page]?.includes(script));
  expect(own.map(([, script]) => script)).toEqual(expect.arrayContaining(['start', 'test', 'test:quick', 'bench']));
  expect(own.filter(([, script]) => !Object.hasOwn(scripts, script))).toEqual([]);
  expect(found(/((?:npx|dlx|bunx|install|add)(?: -[\w-]+)* turngate(?![-\w.]))/g)).toEqual([]);
});

test('every link and source path in the docs leads somewhere', () => {
  const anchorsIn = (file) =>
    [...read(file).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const dead = found(/\]\((?!https?:)([^)]+)\)/g, withoutBlocks).filter(([page, link]) => {
    const [file, anchor] = link.split('#');
    const target = file ? path.join(path.dirname(page), file) : page;
    return !fs.existsSync(path.join(checkout, target)) || (anchor && !anchorsIn(target).includes(anchor));
  });
  const paths = [...read('ARCHITECTURE.md').matchAll(/`((?:src|test)\/[^`<]+)`/g)].map((match) => match[1]);
  expect([...dead, ...paths.filter((file) => !fs.existsSync(path.join(checkout, file)))]).toEqual([]);
});
