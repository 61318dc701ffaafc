import { expect, it } from 'vitest';
import { scratch } from '../support/scratch.js';

it('a stored result does not outlive the dependencies of a project in a subfolder', () => {
  const installed = { 'apps/web/node_modules/dep/index.js': '' };
  const project = scratch({
    config: { checks: { web: 'cd apps/web && node t.js' } },
    files: {
      '.gitignore': 'node_modules\n',
      'apps/web/package.json': {},
      'apps/web/t.js': "require('dep');\n",
      ...installed,
    },
  });
  expect(project.run(['check']).status).toBe(0);
  expect(project.run(['check']).stdout).toContain('reused');
  project.remove('apps/web/node_modules');
  expect(project.run(['check']).status).toBe(1);
  project.write(installed);
  expect(project.run(['check']).status).toBe(0);
});
