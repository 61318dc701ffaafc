/** Tests that put something of their own in the place of every way to a server. */
import type { Suite } from './suite.ts';
import { isNamedForServices } from './test-names.ts';

/** Captures the module that is replaced. */
const moduleMock = /\b(?:(?:vi|jest)\.mock|mock\.module)\(\s*["']([^"']+)["']/g;
export const loadsOriginal = /\b(?:import|require)Actual\b|\bimportOriginal\b/;
const makesModule = /\bcreateTestingModule\(/;
/** NestJS builds only the providers that a test lists, unless it imports a module. */
const listsProviders = (code: string): boolean => /\buseValue\b/.test(code) && !/\bimports:|\buseFactory\b/.test(code);

const mockedNames = (code: string): string[] => [...code.matchAll(moduleMock)].map(([, name = '']) => name);

const inMocksFolder = /__mocks__\//;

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
    replaced: [...replaced, ...files.named(inMocksFolder)],
    withoutMocked: (code) => names.reduce((rest, name) => rest.replaceAll(name, ''), code),
  };
}

const opensInMemory = /\(.*["'](?:file:|sqlite(?:\+\w+)?:\/+)?:memory:/;
const mayChooseServer = /postg|pgx?\b|mysql|maria|mongo|redis|env\w*\W+\w*(?:DB|DATABASE|DSN|URL)/i;

/** Such a test opens its database itself, and knows of no other. */
const staysInMemory = (suite: Suite, test: string): boolean =>
  suite.has(opensInMemory, test) && !suite.shows(mayChooseServer, test) && !isNamedForServices(test);

export function replacesServer(suite: Suite, test: string): boolean {
  if (staysInMemory(suite, test)) return true;
  const { files, signs } = suite;
  const { connects } = signs;
  if (!connects || isNamedForServices(test)) return false;
  const { support } = suite.filesOf(test);
  if (suite.shows(makesModule, test) && listsProviders(suite.contextOf(test)))
    return !support.some((path) => path !== test && suite.has(connects, path));
  if (suite.shows(loadsOriginal, test)) return false;

  const { names, replaced, withoutMocked } = mockedBy(suite, support);
  const loadsDriver = (path: string): boolean => suite.has(connects, path);
  return (
    names.length > 0 &&
    files.reachedFrom(support).some(loadsDriver) &&
    !files.reachedFrom(support, replaced).some((path) => connects.test(withoutMocked(files.code(path))))
  );
}
