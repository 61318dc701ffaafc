/** Each value of the config in force, and the file that it came from. */
import type { LoadedConfig } from '../../config/load.ts';
import { valueAt } from '../../hosts/installers/installer.ts';

export interface ConfigValue {
  key: string;
  value: unknown;
  /** The guard's lists add up, and may come from both files. */
  source: 'default' | 'personal' | 'project' | 'personal+project';
}

const isEmpty = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);

export function configValues({ config, personal, project }: LoadedConfig): ConfigValue[] {
  const single = (path: string[], value: unknown): ConfigValue => ({
    key: path.join('.'),
    value,
    source:
      valueAt(project.value, ...path) !== undefined
        ? 'project'
        : valueAt(personal.value, ...path) !== undefined
          ? 'personal'
          : 'default',
  });
  // The person's items come first, so any beyond them are the project's.
  const summed = (path: string[], value: unknown[]): ConfigValue => {
    const own = (valueAt(personal.value, ...path) as unknown[] | undefined)?.length ?? 0;
    return {
      key: path.join('.'),
      value,
      source: own === 0 ? 'project' : own === value.length ? 'personal' : 'personal+project',
    };
  };
  const section = (name: 'stop' | 'context' | 'prompt' | 'reply' | 'subagents' | 'audit'): ConfigValue[] =>
    Object.entries(config[name] ?? {}).map(([key, value]) => single([name, key], value));
  const { guard } = config;

  return [
    ...config.checks.map(({ name }) =>
      single(['checks', name], valueAt(project.value, 'checks', name) ?? valueAt(personal.value, 'checks', name)),
    ),
    ...section('stop'),
    single(['node'], config.node),
    single(['edit'], config.edit),
    single(['guard'], guard.state),
    ...(['off', 'commands', 'paths', 'tools'] as const).map((key) => summed(['guard', key], guard[key])),
    summed(['guard', 'domains', 'deny'], guard.domains.deny),
    single(['guard', 'domains', 'allow'], guard.domains.allow),
    ...(['context', 'prompt', 'reply', 'subagents', 'audit'] as const).flatMap(section),
  ].filter(({ value }) => !isEmpty(value));
}
