import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { gated, posix } from '../support/gated.js';
import { tools } from '../support/scratch.js';

const testOf = (name) => `import { value } from './${name}.js';
test('${name}', () => {
  process.getBuiltinModule('f' + 's').appendFileSync(process.env.HOME + '/tests', '${name} ');
  expect(value).toBe(1);
});\n`;
const one = (comment = '') => `export const value = 1; // ${comment}\n`;

test.skipIf(!posix)(
  'after a green run only the related tests run, until a test could depend on what it does not import',
  () => {
    const files = {
      '.gitignore': 'node_modules\n',
      'package.json': { type: 'module', scripts: { test: 'vitest run' } },
      'vitest.config.js': "export default { test: { globals: true, pool: 'threads', maxWorkers: 1 } };\n",
      ...{ 'a.js': one(), 'b.js': one(), 'a.test.js': testOf('a'), 'b.test.js': testOf('b') },
    };
    const project = gated(() => ({ checks: { test: { run: 'npm test', narrow: true } } }), { files });
    fs.mkdirSync(project.path('node_modules/.bin'), { recursive: true });
    fs.symlinkSync(fs.realpathSync(path.join(tools, 'vitest')), project.path('node_modules/.bin/vitest'));
    const testsOf = (written) => {
      project.write({ '~/tests': '' });
      const { followUp } = project.turn(written);
      return [project.read('~/tests').trim().split(' ').sort().join(), followUp];
    };

    expect(testsOf({ 'a.js': one('first') })).toEqual(['a,b', undefined]);
    expect(testsOf({ 'a.js': one('second') })).toEqual(['a', undefined]);
    expect(testsOf({ 'b.js': 'export const value = 2;\n' })).toEqual(['b', expect.stringContaining('b.test.js')]);
    expect(testsOf({ 'b.js': one('mended'), 'c.js': "import 'node:fs';\n" })).toEqual(['a,b', undefined]);
  },
);
