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

test('every turngate command in a shell block runs', () => {
  const project = scratch({
    config: { checks: { lint: 'exit 0', types: 'exit 0' }, guard: true, context: { text: 'Hello.' } },
  });
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  project.hook('cursor', 'stop', { status: 'completed', loop_count: 0 });
  const lines = [
    ...new Set(shellLines.map(([, line]) => line.replace(/\s+#.*/, '')).filter((line) => line.startsWith('turngate '))),
  ];
  expect(lines.length).toBeGreaterThan(20);
  for (const line of lines) {
    if (/^turngate (simulate|uninstall)/.test(line))
      project.run(['install', 'cursor', 'claude-code', 'codex', 'gemini-cli', 'copilot-cli']);
    const { status, stderr } = project.run([...argumentsOf(line), ...(notRunnable.test(line) ? ['--help'] : [])]);
    expect(status, `${line}\n${stderr}`).toBeLessThan(2);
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

test('every npm script that the docs name exists, and nothing fetches turngate from a registry', () => {
  const { scripts } = JSON.parse(read('package.json'));
  const own = found(/npm run (bench|test:\w+|build|format)\b/g).map(([, script]) => script);
  expect(own.length).toBeGreaterThan(0);
  expect(own.filter((script) => !scripts[script])).toEqual([]);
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
