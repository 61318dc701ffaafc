/** Which goals a Maven build has bound to its phases. */
import { posix } from 'node:path';
import type { XmlElement } from '@rgrove/parse-xml';
import type { ProjectFiles } from '../project-files.ts';
import { elementsAt, readXml, textAt } from '../xml-manifest.ts';

/** The POMs of a build, by their folders. */
export type Reactor = Map<string, XmlElement>;

export interface Plugin {
  /** What comes before the colon in its goals. */
  prefix: string;
  /** The folder of the POM that uses it. */
  module: string;
  /** The profile that has to be named for it. */
  profile?: string;
  goals: BoundGoal[];
}

export interface BoundGoal {
  /** As on the command line: `spotless:check`. */
  name: string;
  phase?: string;
  /** The id of its execution, if that has settings of its own. */
  execution?: string;
  /** Where a generator writes, from its module. */
  output?: string;
  /** What the exec plugin starts. */
  command: string[];
  /** Its own `skip` setting, which wins over the plugin's usual property. */
  skip?: string;
}

export function readReactor(files: ProjectFiles, folder = '.', poms: Reactor = new Map()): Reactor {
  const pom = poms.has(folder) ? undefined : readXml(files, posix.join(folder, 'pom.xml'));
  if (pom) poms.set(folder, pom);
  for (const module of elementsAt(pom, 'modules/module'))
    readReactor(files, posix.join(folder, module.text.trim(), '.').replace(/\/$/, ''), poms);
  return poms;
}

const startsItself = (profile: XmlElement): boolean =>
  elementsAt(profile, 'activation/*').some(({ name, text }) =>
    name === 'property' ? /!|env\./.test(text) : text.trim() !== 'false',
  );

const prefixOf = (plugin: XmlElement): string =>
  (textAt(plugin, 'artifactId') ?? '').replace(/^maven-(.+)-plugin$|(?:-maven)?-plugin$/, '$1');

const outputOf = (holders: XmlElement[]): string | undefined =>
  holders
    .flatMap((holder) =>
      ['output', 'outputDir', 'outputDirectory'].flatMap((name) => textAt(holder, `configuration/${name}`) ?? []),
    )[0]
    ?.replace(/^\$\{(?:project\.)?basedir\}/, '.');

/** Unless it is told otherwise, the goal that verifies a POM's order sorts it. */
function nameOf(goal: XmlElement, execution: XmlElement, plugin: XmlElement): string {
  const name = `${prefixOf(plugin)}:${goal.text.trim()}`;
  const onFailure = textAt(execution, 'configuration/verifyFail') ?? textAt(plugin, 'configuration/verifyFail');
  return name === 'sortpom:verify' && !/^(?:stop|strict|warn)$/i.test(onFailure ?? '') ? 'sortpom:sort' : name;
}

const goalsOf = (plugin: XmlElement): BoundGoal[] =>
  elementsAt(plugin, 'executions/execution').flatMap((execution) =>
    elementsAt(execution, 'goals/goal').map((goal) => ({
      name: nameOf(goal, execution, plugin),
      phase: textAt(execution, 'phase'),
      execution:
        elementsAt(execution, 'configuration/*').length > 0 ? (textAt(execution, 'id') ?? 'default') : undefined,
      output: /generate|codegen/i.test(goal.text) ? outputOf([execution, plugin]) : undefined,
      command: ['executable', 'arguments/argument', 'commandlineArgs'].flatMap((path) => {
        const [own, shared] = [execution, plugin].map((holder) => elementsAt(holder, `configuration/${path}`));
        return ((own?.length ? own : shared) ?? []).flatMap(({ text }) => text.trim().split(/\s+/));
      }),
      skip: textAt(execution, 'configuration/skip') ?? textAt(plugin, 'configuration/skip'),
    })),
  );

/** The plugins that are in use with these profiles, each with the executions that `pluginManagement` adds to it. */
export function pluginsOf(poms: Reactor, profiles: string[]): Plugin[] {
  const managed = [...poms.values()].flatMap((pom) => elementsAt(pom, 'build/pluginManagement/plugins/plugin'));
  return [...poms].flatMap(([module, pom]) =>
    [pom, ...elementsAt(pom, 'profiles/profile')].flatMap((part) => {
      const profile = part === pom || startsItself(part) ? undefined : (textAt(part, 'id') ?? '');
      if (profile !== undefined && !profiles.includes(profile)) return [];
      return elementsAt(part, 'build/plugins/plugin').map((plugin) => {
        const prefix = prefixOf(plugin);
        const goals = [plugin, ...managed.filter((other) => prefixOf(other) === prefix)].flatMap(goalsOf);
        return { prefix, module, profile, goals };
      });
    }),
  );
}
