import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, relative, resolve, sep } from 'node:path';
import { buildSync } from 'esbuild';
import { buildConstants } from '../build-constants.mjs';
import { checkout, cli, environment } from './environment.mjs';

function loadSource(temporary) {
  const contents = `
    export { configText } from './src/cli/init/config-text.ts';
    export { formatOwnFiles } from './src/cli/init/own-files.ts';
    export { configFilesIn, findRoot } from './src/config/locate.ts';
    export { detectProject } from './src/ecosystems/detection.ts';
    export { findRepository } from './src/platform/repository.ts';`;
  const outfile = join(temporary, 'source.cjs');
  const stdin = { contents, resolveDir: checkout };
  buildSync({
    stdin,
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    define: buildConstants(),
  });
  return createRequire(import.meta.url)(outfile);
}

/** Real copies, dependencies included: a tool can write through a link, hard or symbolic. */
function copyProject(top, copy) {
  const remap = (text) => (text === top ? copy : text.replaceAll(top + sep, copy + sep));
  const copyFolder = (source, target) => {
    mkdirSync(target, { recursive: true });
    for (const entry of readdirSync(source, { withFileTypes: true })) {
      const [from, to] = [join(source, entry.name), join(target, entry.name)];
      const isBuildOutput = entry.name === 'target' && existsSync(join(source, 'Cargo.toml'));
      if (entry.name === '.git' || isBuildOutput) continue;
      if (entry.isDirectory() || (from === join(top, 'node_modules') && existsSync(from))) copyFolder(from, to);
      else if (entry.isSymbolicLink()) symlinkSync(remap(resolve(source, readlinkSync(from))), to, 'junction');
      else if (entry.isFile()) {
        copyFileSync(from, to, constants.COPYFILE_FICLONE);
        // pnpm's shims name the project in NODE_PATH.
        if (basename(source) === '.bin') writeFileSync(to, remap(readFileSync(to, 'latin1')), 'latin1');
      }
    }
  };
  copyFolder(top, copy);
}

/** Runs `turngate check` on a copy of the project, and gives its exit code. */
export async function checkCopyOf(dir, temporary) {
  const { configFilesIn, configText, detectProject, findRepository, findRoot, formatOwnFiles } = loadSource(temporary);
  const refuse = (message) => {
    console.error(message);
    return 2;
  };

  const found = findRoot(dir);
  const configured = configFilesIn(found.root).length > 0;
  const root = configured ? found.root : dir;
  let detected;
  try {
    detected = configured ? undefined : await detectProject(root, process.env);
  } catch (error) {
    return refuse(error.message);
  }
  if (detected?.checks.length === 0) return refuse(`${root} has no turngate.jsonc, and no checks were found in it.`);

  // The whole repository, since a package may take its settings and dependencies from further up.
  const repository = findRepository(root);
  const top = repository?.top ?? root;
  if (temporary.startsWith(top + sep)) return refuse(`${top} holds the temporary folder. Set TMPDIR to another place.`);
  const copy = join(temporary, 'copy', basename(top));
  // An editable Python install leads back to the original, and package managers would "repair" what they find moved.
  const env = {
    ...environment(temporary),
    PYTHONDONTWRITEBYTECODE: '1',
    UV_NO_SYNC: '1',
    ...(existsSync(join(top, 'pnpm-lock.yaml')) && { npm_config_verify_deps_before_run: 'false' }),
    pnpm_config_verify_deps_before_run: 'false',
  };
  console.log(`Checking a temporary copy of ${root}${detected ? ', with the checks that init would choose' : ''}.\n`);
  if (repository) {
    spawnSync('git', ['clone', '--quiet', '--shared', '--no-checkout', top, copy], { env });
    spawnSync('git', ['reset', '--quiet'], { cwd: copy, env });
  }
  copyProject(top, copy);

  const cwd = join(copy, relative(top, root));
  if (detected) {
    const file = join(cwd, 'turngate.jsonc');
    writeFileSync(file, configText({ checks: detected.checks, formatters: [], guard: false }));
    await formatOwnFiles(cwd, detected.formatters, [file]);
  }
  const [status] = await once(spawn(process.execPath, [cli, 'check'], { cwd, env, stdio: 'inherit' }), 'exit');
  return status ?? 1;
}
