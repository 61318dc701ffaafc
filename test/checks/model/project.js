// The model's project, and its oracle. Each failure has a mark, such as TYPE_7, that appears in its message.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Scratch } from '../../support/scratch.js';

/** The kinds of mark in the order in which the checks reach them. A USE line fails when its name is not defined. */
export const stages = { TYPE: 0, USE: 0, BUNDLE: 1, TEST: 2 };
export const marksIn = (text = '') => [...new Set(text.match(/\b(?:TYPE|USE|BUNDLE|TEST)_\d+\b/g))];
export const stageOf = (mark) => stages[mark.split('_')[0]];

const tsc = `#!/bin/sh
awk 'FILENAME !~ /^src/ { defined[$1]; next }
  /^TYPE_/ { print FILENAME "(" FNR ",1): error TS2322: Type " $1 " is not assignable."; failed = 2 }
  /^USE_/ && !($2 in defined) { print FILENAME "(" FNR ",1): error TS2304: Cannot find name \\047" $2 "\\047 in " $1 "."; failed = 2 }
  END { exit failed }' "$(cat generated-path)" node_modules/dep/index.js src/*`;
const report = (kind) =>
  `awk -F: '/:${kind}_/ { print $1 ":" $2 ":1: error: found " $3; failed = 1 } END { exit failed }'`;
const bundle = `mkdir -p dist && grep -Hn "" src/* > dist/out && ${report('BUNDLE')} dist/out`;
// As real test runs do, it migrates the database in .env and repoints an installed file.
const tests = `[ -f .env ] && . ./.env && cat dist/out > "\${PLAIN_DB:-$DB}"
[ "$(cat node_modules/dep/home)" = "$PWD" ] || echo "$PWD" > node_modules/dep/home
${report('TEST')} dist/out`;

const configs = {
  chain: { build: 'tsc && sh bundle.sh', test: { run: 'sh test.sh', after: ['build'] } },
  after: {
    types: 'tsc | tail -n 20',
    build: { run: 'sh bundle.sh', after: ['types'], inputs: ['src/**'] },
    test: { run: 'sh test.sh', after: ['build'] },
  },
  script: { build: { run: 'sh build.sh', outputs: ['dist/**'] }, test: { run: 'sh test.sh', after: ['build'] } },
};
export const configNames = Object.keys(configs);
export const generatedPaths = ['generated/names.d.ts', 'node_modules/.prisma/client/index.d.ts'];

export class ModelProject extends Scratch {
  constructor({ config, generated, database, below }) {
    super({ commit: false });
    this.generated = generated;
    if (below) this.root = path.join(this.root, 'web app');
    this.env.PATH = [this.path('~/bin'), path.dirname(process.execPath), '/usr/bin', '/bin'].join(':');
    this.write({
      '~/bin/tsc': tsc,
      '.gitignore': 'node_modules\ndist\ngenerated\n.env\n',
      'turngate.jsonc': { checks: configs[config] },
      'generated-path': generated,
      'build.sh': 'tsc && sh bundle.sh\n',
      'bundle.sh': bundle,
      'test.sh': tests,
      'src/a.txt': 'USE_1 model1\n',
      'src/b é.txt': 'USE_2 dep1\n',
      'src/c.txt': 'fine\n',
      'node_modules/dep/home': `${this.root}\n`,
      ...(database && { '.env': `DB=${this.path('~/dev.db')}\n` }),
    });
    fs.chmodSync(this.path('~/bin/tsc'), 0o755);
    this.generate(1);
    this.install(1, true);
  }

  sources() {
    return fs
      .readdirSync(this.path('src'))
      .sort()
      .map((name) => `src/${name}`);
  }

  generate(version) {
    this.write({ 'schema.txt': `model${version}\n`, [this.generated]: `model${version}\n` });
  }

  install(version, save) {
    const lock = { version };
    this.write({ 'node_modules/dep/index.js': `dep${version}\n`, 'node_modules/.package-lock.json': lock });
    if (save) this.write({ 'package-lock.json': lock });
  }

  /** Runs every step on a whole copy of the project as it is. Gives the marks that fail, and what was built. */
  oracle() {
    const twin = this.path('~/.local/twin');
    fs.mkdirSync(path.dirname(twin), { recursive: true });
    execFileSync('cp', ['-R', this.root, twin]);
    const { stdout } = spawnSync('sh', ['-c', 'tsc; sh bundle.sh; sh test.sh'], {
      cwd: twin,
      env: { ...this.env, PLAIN_DB: 'dev.db' },
      encoding: 'utf8',
    });
    const built = fs.readFileSync(path.join(twin, 'dist/out'), 'latin1');
    fs.rmSync(twin, { recursive: true });
    return { failing: new Set(marksIn(stdout)), built };
  }

  /** The content of every file outside turngate's state, git's own included. */
  outsideState() {
    const paths = fs.readdirSync(this.home, { recursive: true }).filter((name) => !/^\.(?:local|cache)\b/.test(name));
    const files = paths.map((name) => path.join(this.home, name)).filter((file) => fs.lstatSync(file).isFile());
    return Object.fromEntries(files.map((file) => [file, fs.readFileSync(file, 'latin1')]));
  }
}
