/**
 * Maven stays online, since it fetches a part of its test runner only once it has tests to run. Its tests run in
 * processes of their own, for which Surefire's `jvm` property names a `java` that starts them offline.
 */
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { homeFolder } from '../../platform/folders.ts';
import { quoted } from '../../platform/text.ts';
import type { ForkedTests } from '../ecosystem.ts';
import { projectFiles } from '../project-files.ts';
import { type Command, readIfThere } from '../scripts.ts';
import { upToTests } from './index.ts';
import { isHarmful } from './maven.ts';
import { pluginsOf, readReactor } from './pom.ts';

/** With these, tests may run in Maven's own process or with another Java, or talk to Maven through a port. */
const forksOtherwise =
  /(?<!\/)fork.?count[>=]\s*(?:0(?![.\d])|\$(?!\{(?:surefire\.)?fork.?count\}))|(?<!\/)fork.?mode[>=]\s*(?:never|none|\$)|<jvm>|-Djvm=|<jdkToolchain>|SurefireForkNodeFactory|(?:toolchains?|scalatest|junit-platform)(?:-maven)?-plugin/i;

/** The text of the POM in a folder, of its modules, and of the parents that are in the project or were fetched before. */
function pomsAt(folder: string): string[] {
  const paths = new Set([join(folder, 'pom.xml')]);
  const fetched = join(homeFolder(), '.m2/repository');
  const texts: string[] = [];
  for (const path of paths) {
    const pom = (readIfThere(path, '.') ?? '').replace(/<!--[\s\S]*?-->/g, '');
    const parent = /<parent>[\s\S]*?<\/parent>/.exec(pom)?.[0] ?? '';
    const [group, name, version = '', above = '..'] = ['groupId', 'artifactId', 'version', 'relativePath'].map(
      (tag) => new RegExp(`<${tag}>\\s*([^<\\s]+)`).exec(parent)?.[1],
    );
    const near = [...(pom.match(/(?<=<module>\s*)[^<\s]+/g) ?? []), ...(parent ? [above] : [])];
    for (const each of near) paths.add(join(path, '..', each, each.endsWith('.xml') ? '' : 'pom.xml'));
    if (group && name) paths.add(join(fetched, ...group.split('.'), name, version, `${name}-${version}.pom`));
    // A parent that many projects share has profiles for all kinds of them.
    texts.push(path.startsWith(fetched) ? pom.replace(/<profiles>[\s\S]*<\/profiles>/, '') : pom);
  }
  return texts;
}

/** Plug-ins run in Maven's own process, and so with the network. */
function mayDoHarm(folder: string, profiles: string[]): boolean {
  try {
    return pluginsOf(readReactor(projectFiles(folder, {})), profiles).some(({ goals }) => goals.some(isHarmful));
  } catch {
    return true;
  }
}

/** `folder` is the absolute path of the command's. */
export function forksAllTests({ words, variables }: Command, folder: string): boolean {
  const line = words.join(' ');
  // Without a phase, the POM's default goal may be any.
  if (!upToTests.test(line) || !/ (?:clean|(?:test-)?compile|test)(?: |$)/.test(line)) return false;
  const profiles = line.match(/(?<= (?:-P ?|--activate-profiles[ =]))\S+/g)?.flatMap((list) => list.split(',')) ?? [];
  if (mayDoHarm(folder, profiles)) return false;
  const options = [
    ...['.mvn/maven.config', '.mvn/jvm.config'].map((path) => readIfThere(folder, path) ?? ''),
    readIfThere(homeFolder(), '.m2/settings.xml') ?? '',
  ];
  return ![line, ...Object.values(variables ?? {}), ...options, ...pomsAt(folder)].some((text) =>
    forksOtherwise.test(text),
  );
}

/** A `.mavenrc` or a script may replace the first variable, and old wrappers do not know the second. */
const withOptions = (env: NodeJS.ProcessEnv, options: string): NodeJS.ProcessEnv =>
  Object.fromEntries(['MAVEN_OPTS', 'MAVEN_DEBUG_OPTS'].map((name) => [name, `${env[name] ?? ''} ${options}`.trim()]));

export const forkedTests: ForkedTests = {
  forksAll: forksAllTests,
  installer: (folder, code) =>
    /\bmvnw\b/.test(code) && existsSync(join(folder, 'mvnw')) ? 'MAVEN_OPTS=-version sh ./mvnw --version' : undefined,
  // Java ends before Maven has started.
  asking: (env) => withOptions(env, '-XshowSettings:properties -version'),
  runtimesIn: (output) => output.match(/(?<=^ {4}java\.home = ).*/gm) ?? [],
  confining(env, { runtime, folder, launcher, mark }) {
    const java = posix.join(folder, 'bin/java');
    const script = [
      '#!/bin/sh',
      `: > ${quoted(mark)}`,
      // Surefire takes the folder for the home of a JDK.
      `[ "$JAVA_HOME" != ${quoted(folder)} ] || JAVA_HOME=${quoted(runtime)}`,
      `exec ${launcher} ${quoted(`${runtime}/bin/java`)} "$@"`,
    ];
    mkdirSync(posix.dirname(java));
    writeFileSync(java, `${script.join('\n')}\n`, { mode: 0o700 });
    // It tells Surefire whether this Java knows modules.
    symlinkSync(`${runtime}/release`, `${folder}/release`);
    return withOptions(env, `-Djvm=${java}`);
  },
  failedToFetch: /^\[ERROR\] .*Could not transfer /m,
};
