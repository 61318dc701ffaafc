import fs from 'node:fs';
import path from 'node:path';

export const stateFiles = (project) =>
  fs
    .readdirSync(project.state, { recursive: true })
    .map((name) => path.join(project.state, name))
    .filter((file) => fs.statSync(file).isFile());

/** Everything that turngate has written down. */
export const storedText = (project) =>
  stateFiles(project)
    .map((file) => fs.readFileSync(file, 'latin1'))
    .join('\n');
