/** The ways to make a check pass without fixing anything. Each ecosystem lists its own in its weakenings.ts. */
import type { FileNames } from './ecosystem.ts';
import { ecosystems } from './registry.ts';

export interface WeakeningSigns {
  language?: Language;
  /** Which changes loosen a tool, for the files that `Ecosystem.settingsFile` and `manifestSettings` name. */
  settings?: readonly SettingsRules[];
  /** The tools' settings within a manifest, by key. The key is empty where they are compared as a whole. */
  manifestSettings?: { file: string; read(text: string | undefined): Record<string, string | undefined> };
  /** Which changes loosen a command. A key is a flag with its dashes. */
  flags?: Rules;
  /** A global pattern for commands that judge code. */
  checkers?: RegExp;
  /** Named scripts that commands can call. */
  scripts?: {
    files: FileNames;
    read(text: string | undefined, path: string): Record<string, string>;
    /** Whether a word of a command may start the script. By default, the word must be its name. */
    isCalledBy?(name: string, word: string): boolean;
  };
  /** Programs that run the file which is their first argument. */
  interpreters?: readonly string[];
  /** Programs that run a file without its being named, with the names that they look for. */
  implicitFiles?: Record<string, readonly string[]>;
}

export interface Syntax {
  comment: RegExp;
  /** A literal with its quotes. It may have named groups only. */
  string: RegExp;
}

/** Patterns need no flags. Unless a field says otherwise, they see code in which comments and strings are blank. */
export interface Language {
  /** The path of a source file. */
  files: RegExp;
  syntax: Syntax;
  /** The path of a file of tests. */
  testFile: RegExp;
  /** Whether any source file may hold tests beside its code. */
  inlineTests?: boolean;
  /** The start of a test, up to the line that opens its body. Its name is the group `name`, or its first argument. */
  testCase: RegExp;
  /** The start of a comment that silences a tool. */
  suppression?: RegExp;
  /** An attribute or annotation that silences a tool. */
  suppressionInCode?: RegExp;
  /** A suppression that tests use as an assertion, and the path of a file in which it always is one. */
  expectedError?: { mark: RegExp; typeTestFile: RegExp };
  /** A mark that keeps a test from running or from failing. */
  skip?: RegExp;
  /** The start of a skip that is normal on a new test, because it has a condition or records a known gap. */
  conditionalSkip?: RegExp;
  /** A mark that keeps all other tests from running. */
  focus?: RegExp;
  /** The start of an assertion. */
  assertion?: RegExp;
  /** A whole assertion that cannot fail. It sees strings, and no white space. */
  trivialAssertion?: RegExp;
  /** A whole assertion that almost any value meets, seen in the same way. The group `subject` is the value. */
  vagueAssertion?: RegExp;
}

/** Patterns for a setting's key: its path from the top of the file, joined by dots. */
export interface Rules {
  /** Switches that are stricter when on. */
  strict?: RegExp;
  /** Switches that are looser when on. */
  lax?: RegExp;
  /** Rules with a level such as error, warn or off. */
  levels?: RegExp;
  minimums?: RegExp;
  maximums?: RegExp;
  /** Lists of rules or files that are checked. */
  selected?: RegExp;
  /** Lists of rules or tests that are left out. */
  ignored?: RegExp;
  /** Lists of files that are left out, as globs or patterns. */
  ignoredPaths?: RegExp;
  /** Settings that hold a command or its flags. */
  commands?: RegExp;
}

export interface SettingsRules extends Rules {
  /** The name of a file to which the rules apply. A file that only lists paths has the single key `ignore`. */
  file: RegExp;
}

/** Comments and strings as most languages with braces write them. */
export const cSyntax: Syntax = {
  comment: /\/\/.*|\/\*[\s\S]*?\*\//,
  string: /"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/,
};

/** The same for languages whose comments start with `#`. */
export const hashSyntax: Syntax = {
  comment: /#.*/,
  string: /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'/,
};

export async function loadWeakeningSigns(): Promise<WeakeningSigns[]> {
  const modules = await Promise.all(ecosystems.flatMap(({ weakenings }) => weakenings?.() ?? []));
  return modules.map(({ signs }) => signs);
}
