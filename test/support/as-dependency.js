import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from './scratch.js';

/** Makes the built package a dependency of a scratch project, as a package manager would, in far less time. */
export function addAsDependency(project, build = checkout) {
  const manifest = project.exists('package.json') ? JSON.parse(project.read('package.json')) : { private: true };
  const ignored = project.exists('.gitignore') ? project.read('.gitignore') : '';
  project.write({
    'package.json': { ...manifest, devDependencies: { ...manifest.devDependencies, turngate: 'file:../turngate.tgz' } },
    '.gitignore': `${ignored}node_modules\n`,
  });
  for (const name of ['package.json', 'dist'])
    cpSync(join(build, name), project.path(`node_modules/turngate/${name}`), { recursive: true });
}
