import path from 'node:path';
import { build } from 'esbuild';
import { checkout } from '../support/scratch.js';

/** The folders of all libraries that the entry points reach, found without the build script that is under test. */
export async function bundledLibraries() {
  const { metafile } = await build({
    absWorkingDir: checkout,
    entryPoints: ['src/entry/main.ts', 'src/hook/main.ts', 'src/cli/main.ts'],
    outdir: 'unwritten',
    write: false,
    bundle: true,
    metafile: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    logLevel: 'error',
  });
  const folders = Object.keys(metafile.inputs).flatMap((file) => file.match(/.*node_modules\/(?:@.+?\/)?[^/]+/) ?? []);
  return [...new Set(folders)].map((folder) => path.resolve(checkout, folder));
}
