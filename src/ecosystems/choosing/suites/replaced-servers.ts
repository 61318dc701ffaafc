/** Tests that put something of their own in the place of every way to a server. */
import type { Suite } from './suite.ts';
import { isNamedForServices } from './test-names.ts';

/** Captures the module that is replaced. */
const moduleMock = /\b(?:vi|jest)\.mock\(\s*["']([^"']+)["']/g;
/** NestJS builds only the providers that a test lists, unless it imports a module. */
const listsProviders = (code: string): boolean =>
  /\bcreateTestingModule\(/.test(code) && /\buseValue\b/.test(code) && !/\bimports:|\buseFactory\b/.test(code);

const mockedNames = (code: string): string[] => [...code.matchAll(moduleMock)].map(([, name = '']) => name);

interface Mocked {
  names: string[];
  /** The project's own files among them. */
  replaced: string[];
  withoutMocked(code: string): string;
}

/** The modules that these files replace. */
export function mockedBy({ files }: Suite, support: string[]): Mocked {
  const mocksIn = (path: string): string[] => files.ask(mockedNames, path);
  const names = support.flatMap(mocksIn);
  const replaced = support.flatMap((path) => mocksIn(path).flatMap((name) => files.resolve(`import '${name}'`, path)));
  return {
    names,
    replaced: [...replaced, ...files.sources.filter((path) => path.includes('__mocks__/'))],
    withoutMocked: (code) => names.reduce((rest, name) => rest.replaceAll(name, ''), code),
  };
}

export function replacesServer(suite: Suite, test: string): boolean {
  const { files, signs } = suite;
  const { connects } = signs;
  if (!connects || isNamedForServices(test)) return false;
  const { support } = suite.filesOf(test);
  const context = suite.contextOf(test);
  if (listsProviders(context)) return !support.some((path) => path !== test && suite.has(connects, path));
  if (/\b(?:import|require)Actual\b|\bimportOriginal\b/.test(context)) return false;

  const { names, replaced, withoutMocked } = mockedBy(suite, support);
  const loadsDriver = (path: string): boolean => suite.has(connects, path);
  return (
    names.length > 0 &&
    files.reachedFrom(support).some(loadsDriver) &&
    !files.reachedFrom(support, replaced).some((path) => connects.test(withoutMocked(files.code(path))))
  );
}
