import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { cmdLine } from '../../src/exec/cmd-line.ts';
import { missingProgram } from '../../src/exec/windows.ts';
import { Scratch } from '../support/scratch.js';

const ending = process.platform === 'win32' ? '.exe' : '';
const programs = ['~/bin/python', '~/bin/tsc', '~/Git/cmd/git', '~/Git/bin/bash'].map((name) => name + ending);
const machine = new Scratch({
  git: false,
  files: {
    gradlew: '#!/bin/sh\n',
    'gradlew.bat': '',
    '.venv/Scripts/ruff.exe': '',
    'api/bin/rails': '#!/usr/bin/env ruby\n',
    'vendor/bin/phpunit': '#!/usr/bin/env php\n',
    'vendor/bin/phpunit.bat': '',
    'scripts/lint.js': '#!/usr/bin/env -S node --no-warnings\n',
    'scripts/all.sh': '#!/bin/bash\n',
    ...Object.fromEntries(programs.map((name) => [name, ''])),
  },
});
for (const name of programs) fs.chmodSync(machine.path(name), 0o755);
afterAll(() => machine.dispose());
const PATH = ['~/bin', '~/Git/cmd'].map((folder) => machine.path(folder)).join(path.delimiter);
const place = { cwd: machine.root, env: { PATH, CI: 'true' } };

test.each([
  ['CI= vite build', 'set "CI=" && vite build'],
  [`A=1 B='x y' jest`, 'set "A=1" && set "B=x y" && jest'],
  ['CI= A=1 a && b', 'set "CI=" && set "A=1" && a && set "CI=true" && set "A=" && b'],
  [
    'cd api && env -u DATABASE_URL -u CI RAILS_ENV=test bin/rails test',
    'cd api && set "CI=" && set "RAILS_ENV=test" && ruby bin/rails test',
  ],
  [
    'cd api && env -u DATABASE_URL -u CI env RAILS_ENV=test bin/rails test',
    'cd api && set "CI=" && set "RAILS_ENV=test" && ruby bin/rails test',
  ],
  ['go build -o /dev/null ./...', 'go build -o NUL ./...'],
  ['a --out=/dev/null >/dev/null 2>&1 || b', 'a --out=NUL >NUL 2>&1 || b'],
  [`prettier --check 'src/**/*.ts' --ignore='a b' "%F%"`, 'prettier --check "src/**/*.ts" --ignore="a b" "%F%"'],
  [`.venv/bin/ruff check --format '%f:%l'`, '.venv\\Scripts\\ruff check --format "%f:%l"'],
  ['./gradlew test', '.\\gradlew test'],
  ['sh gradlew test', '.\\gradlew test'],
  ['vendor/bin/phpunit tests/a', 'vendor\\bin\\phpunit tests/a'],
  ['./scripts/lint.js', 'node ./scripts/lint.js'],
  ['python3 -m unittest', 'python -m unittest'],
  ['! gofmt -l . | grep .', 'gofmt -l . | findstr . && exit 1 || exit 0'],
  ['! (gofmt -l . || echo failed) | grep .', '(gofmt -l . || echo failed) | findstr . && exit 1 || exit 0'],
])('%s runs in cmd as %s', (given, expected) => expect(cmdLine(given, place)).toBe(expected));

test.each(['./scripts/all.sh', 'bash scripts/all.sh'])('%s runs in the bash that comes with git', (given) => {
  expect(cmdLine(given, place)).toMatch(/Git[\\/]bin[\\/]bash(\.exe)?"? (\.\/)?scripts\/all\.sh$/i);
});

test.each([
  'npm run lint && npm test',
  'set "CI=" && vite build',
  'set A=1&& jest',
  '.\\gradlew test >NUL 2>&1',
  '"C:\\Program Files\\a.exe" /p:A=1;B=2',
  'C:/tools/a.exe src/a.ts',
  'dir/b',
  `node -e "console.log('a')"`,
  `for /f %i in ('git ls-files') do type %i`,
  `powershell -Command Write-Output 'a b'`,
  `echo it's ^& A=1 b`,
  'if exist a (b) else (c)',
])('%s is left as it is', (given) => expect(cmdLine(given, place)).toBe(given));

const german = (name) => `Der Befehl "${name}" ist entweder falsch geschrieben oder\r\nkonnte nicht gefunden werden.`;

test.each([
  ['npm run a', 9009, `> eslint -c "a"\r\n\r\n${german('eslint')}`, 'eslint'],
  ['npm run a', 1, `> tsc && eslint .\r\n\r\n${german('eslint')}`, 'eslint'],
  ['CI= eslint .', 1, "'eslint' n'est pas reconnu en tant que commande interne", 'eslint'],
  ['py -m pytest', 9009, 'Python was not found; run without arguments to install from the Microsoft Store', 'py'],
  ['tsc -b', 9009, "> a@1.0.0 test\r\n> xargs rm\r\n\r\nCan't recognize 'xargs rm' as a command", 'xargs'],
  ['tsc -b', 9009, 'no word of a program', undefined],
  ['tsc', 1, "'tsc' cannot read its settings", undefined],
  ['tsc', 1, "a.ts: 'x' is never used", undefined],
  ['eslint .', 2, german('eslint'), undefined],
])('%s with exit code %i and %j lacks %s', (command, exitCode, output, expected) => {
  expect(missingProgram({ command, ...place }, exitCode, output)).toBe(expected);
});
