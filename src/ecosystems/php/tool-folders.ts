/** Tools that a project installs apart from its own dependencies, each with a composer.json in a folder of its own. */
import type { ProjectFiles } from '../project-files.ts';

const toolManifest = /^(\.?tools(?:\/[\w-]+)?)\/composer\.json$/;

/** Those that CI names. Others may be long out of use. */
export const toolFolders = (files: ProjectFiles): string[] =>
  files
    .paths()
    .flatMap((path) => toolManifest.exec(path)?.[1] ?? [])
    .filter((folder) => files.automation().includes(folder));

export const installIn = (folder: string): string => `composer install --no-interaction --working-dir=${folder}`;
