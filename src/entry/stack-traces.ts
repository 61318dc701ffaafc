import type { SourceMap, SourceMapping } from 'node:module';

/** Makes stack traces name source files and lines in place of positions in the bundle. The map is decoded on first use. */
export function mapStackTraces(bundleName: string, mapText: string): void {
  let map: SourceMap | undefined;

  function describe(frame: NodeJS.CallSite): string {
    const line = frame.getLineNumber();
    const column = frame.getColumnNumber();
    if (frame.getFileName() !== bundleName || !line || !column) return String(frame);
    map ??= new (require('node:module') as typeof import('node:module')).SourceMap(JSON.parse(mapText));
    const found: Partial<SourceMapping> = map.findEntry(line - 1, column - 1);
    return found.originalLine === undefined ? String(frame) : `${found.originalSource}:${found.originalLine + 1}`;
  }

  Error.prepareStackTrace = (error, frames) => [String(error), ...frames.map(describe)].join('\n    at ');
}
