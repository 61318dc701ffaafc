/** Plans the conversion to UTF-8 of configs in an encoding that only version 0.1.0 read. `turngate install` writes it. */
import { readFileSync } from 'node:fs';
import { personalFolder } from '../platform/folders.ts';
import { convertedText } from './legacy-encodings.ts';
import { type LoadedConfig, parseSources } from './load.ts';
import { readSource, type SourceText } from './read-source.ts';

export interface ConfigConversion {
  file: string;
  before: Buffer;
  after: Buffer;
}

export interface ConfigMigration {
  conversions: ConfigConversion[];
  /** The config as it will be once the files are converted. */
  loaded: LoadedConfig;
}

function convert(source: SourceText): { source: SourceText; conversion?: ConfigConversion } {
  const { file, fault } = source;
  if (!file || fault) return { source };
  const before = readFileSync(file);
  const text = convertedText(before);
  if (text === undefined) return { source };
  return { source: { file, text }, conversion: { file, before, after: Buffer.from(text) } };
}

/** Writes nothing. Without `includeProject`, only the personal config is converted. */
export function planConfigMigration(root: string, includeProject: boolean): ConfigMigration {
  const personal = convert(readSource(personalFolder()));
  const project = includeProject ? convert(readSource(root)) : { source: readSource(root) };
  const loaded = parseSources(personal.source, project.source);
  // A file that is no valid config even then may be in yet another encoding, so it is left as it is.
  const conversions = [personal.conversion, project.conversion].flatMap((conversion) =>
    conversion && !loaded.problems.some(({ file }) => file === conversion.file) ? [conversion] : [],
  );
  return { conversions, loaded };
}
