// A project behind the gate whose tools are cheap shell scripts.
import fs from 'node:fs';
import path from 'node:path';
import { gated } from './gated.js';

/** Shell code that reports each line with BAD_ below these paths, as tsc would. */
export const findsBad = (paths = 'src') =>
  `grep -rHno 'BAD_[a-z]*' ${paths} | awk -F: '{ print $1 "(" $2 ",1): error TS2304: " $3; failed = 2 } END { exit failed }'`;

/** Shell code that fails with this diagnostic. */
export const fails = (message) => `{ echo "src/a.ts:1:1: error: ${message}"; exit 1; }`;

/** `programs` go on PATH, outside the project; `tsc` is always among them. `ignored` is written after the commit. */
export function withStandIns(checks, { files, ignored, programs, ...options } = {}) {
  const ignore = 'node_modules\ndist\n.env*\n.venv\n*.local.json\n';
  const project = gated(() => ({ checks }), {
    files: { '.gitignore': ignore, 'src/a.ts': 'ok\n', ...files },
    ...options,
  });
  for (const [name, code] of Object.entries({ tsc: findsBad(), ...programs })) {
    project.write({ [`~/bin/${name}`]: `#!/bin/sh\n${code}\n` });
    fs.chmodSync(project.path(`~/bin/${name}`), 0o755);
  }
  project.env.PATH = [project.path('~/bin'), project.env.PATH].join(path.delimiter);
  project.write(ignored ?? {});
  return project;
}
