import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, relative, resolve, sep } from 'node:path';
import { buildSync } from 'esbuild';
import { checkout, cli, environment } from './environment.mjs';

function loadSource(temporary) {
  const contents = `
    export { configText } from './src/cli/init/config-text.ts';
    export { formatOwnFiles } from './src/cli/init/format-own-files.ts';
    export { configFilesIn, findRoot } from './src/config/locate.ts';
    export { detectProject } from './src/detect/index.ts';
    export { findRepository } from './src/repo/find-repository.ts';
    export { mirrorFolder } from './src/repo/mirror-folder.ts';`;
  const outfile = join(temporary, 'source.cjs');
  const stdin = { contents, resolveDir: checkout };
  buildSync({ stdin, outfile, bundle: true, platform: 'node', mainFields: ['module', 'main'] });
  return createRequire(import.meta.url)(outfile);
}

/** Real copies, dependencies included: a tool can write through a link, hard or symbolic. */
function copyProject(top, copy, mirrorFolder) {
  const remap = (text) => (text === top ? copy : text.replaceAll(top + sep, copy + sep));
  mkdirSync(copy, { recursive: true });
  for (const entry of readdirSync(top, { withFileTypes: true })) {
    const [from, to] = [join(top, entry.name), join(copy, entry.name)];
    const isBuildOutput = entry.name === 'target' && existsSync(join(top, 'Cargo.toml'));
    if (entry.name === '.git' || isBuildOutput) continue;
    if (entry.isSymbolicLink() && entry.name !== 'node_modules') {
      symlinkSync(remap(resolve(top, readlinkSync(from))), to, 'junction');
    } else if (entry.isFile()) cpSync(from, to);
    else if (entry.isDirectory() || (entry.isSymbolicLink() && existsSync(from))) {
      mirrorFolder(from, to, { remap, deadline: Number.POSITIVE_INFINITY }, false);
    }
  }
}

/** Runs `turngate check` on a copy of the project, and gives its exit code. */
export async function checkCopyOf(dir, temporary) {
  const { configFilesIn, configText, detectProject, findRepository, findRoot, formatOwnFiles, mirrorFolder } =
    loadSource(temporary);
  const refuse = (message) => {
    console.error(message);
    return 2;
  };

  const found = findRoot(dir);
  const configured = configFilesIn(found.root).length > 0;
  const root = configured ? found.root : dir;
  let detected;
  try {
    detected = configured ? undefined : detectProject(root);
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
  copyProject(top, copy, mirrorFolder);

  const cwd = join(copy, relative(top, root));
  if (detected) {
    const file = join(cwd, 'turngate.jsonc');
    writeFileSync(file, configText({ checks: detected.checks, formatters: [], guard: false }));
    await formatOwnFiles(cwd, detected.formatters, [file]);
  }
  const [status] = await once(spawn(process.execPath, [cli, 'check'], { cwd, env, stdio: 'inherit' }), 'exit');
  return status ?? 1;
}
