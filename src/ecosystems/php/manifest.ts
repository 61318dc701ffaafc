export interface Manifest {
  require?: Record<string, string>;
  'require-dev'?: Record<string, string>;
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
