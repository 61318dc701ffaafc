// npm's `prepare`: builds the package, also for a global install from git, where npm does not install what the build needs.
import { execSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { basename } from 'node:path';

function canBuild() {
  try {
    return Boolean(createRequire(import.meta.url).resolve('esbuild'));
  } catch {
    return false;
  }
}

const { npm_config_global, npm_config_location, npm_config_install_links } = process.env;
const global = npm_config_global === 'true' || npm_config_location === 'global';

// Without the flag, npm reports success and leaves a link to its temporary clone, which it then deletes.
if (global && npm_config_install_links !== 'true' && basename(process.cwd()).startsWith('git-clone')) {
  console.error('A global install from git needs one more flag: npm install --global --install-links <git URL>');
  process.exit(1);
}
if (!canBuild()) {
  const flags = '--global=false --location=project --include=dev --ignore-scripts --no-audit --no-fund';
  execSync(`npm ci ${flags}`, { stdio: ['ignore', 2, 2] });
}
// In a process of its own: this one has already noted that node_modules is missing.
execSync(`"${process.execPath}" scripts/build.mjs`, { stdio: 'inherit' });
