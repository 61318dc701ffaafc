type Autoload = Partial<Record<'psr-4' | 'psr-0' | 'classmap' | 'files', Record<string, unknown> | unknown[]>>;

export interface Manifest {
  require?: Record<string, string>;
  'require-dev'?: Record<string, string>;
  autoload?: Autoload;
  'autoload-dev'?: Autoload;
  scripts?: Record<string, unknown>;
  config?: { 'bin-dir'?: string; 'vendor-dir'?: string };
}

/** Nothing if the text is not a JSON object. */
export function parseManifest(text: string | undefined): Manifest | undefined {
  try {
    const value = JSON.parse(text ?? '');
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

export const packagesOf = (manifest?: Manifest): string[] =>
  Object.keys({ ...manifest?.require, ...manifest?.['require-dev'] });

/** The folders and files from which the project's own code is loaded. */
export function autoloadedPaths(manifest?: Manifest): string[] {
  const paths = [manifest?.autoload, manifest?.['autoload-dev']]
    .flatMap((part) => [part?.['psr-4'], part?.['psr-0'], part?.classmap, part?.files])
    .flatMap((entries) => Object.values(entries ?? {}).flat())
    .flatMap((path) => (typeof path === 'string' ? path.replace(/^\.\/|\/$/g, '') : []))
    // The project's whole folder would take the installed packages with it.
    .filter((path) => /^(?!vendor\b)\w[\w./-]*$/.test(path));
  return [...new Set(paths)].filter((path) => !paths.some((other) => path.startsWith(`${other}/`)));
}

/** A script's steps as shell commands. */
export function stepsOf({ scripts }: Manifest, name: string): string[] {
  return [scripts?.[name]]
    .flat()
    .filter((step) => typeof step === 'string')
    .filter((step) => !/^(?:@putenv |Composer\\Config::)/.test(step))
    .map((step) =>
      step
        .replace(/ @(?:no_)?additional_args/g, '')
        .replace(/^@(php|composer) /, '$1 ')
        .replace(/^@/, 'composer run-script '),
    );
}
