import { type Config, resolveConfig } from './config.ts';
import { type KeyInfo, type KeyTable, keyTable, type Mark } from './keys.ts';
import type { ConfigFile } from './schema.ts';

type Values = Record<string, unknown>;
/** `personal` is what the personal config says for the same key. */
type KeyTest = (info: KeyInfo, value: unknown, personal: unknown) => boolean;

/** A copy with only the keys that pass the test, at every depth. */
function filterKeys(section: Values, table: KeyTable, passes: KeyTest, personal?: unknown): Values {
  const kept: Values = {};
  for (const [name, value] of Object.entries(section)) {
    const [info, personalValue] = [table[name], (personal as Values | undefined)?.[name]];
    if (!info || !passes(info, value, personalValue)) continue;
    const filter = (item: unknown): unknown =>
      info.keys && typeof item === 'object' ? filterKeys(item as Values, info.keys, passes, personalValue) : item;
    if (Array.isArray(value)) kept[name] = value.map(filter);
    else if (info.named)
      kept[name] = Object.fromEntries(Object.entries(value as Values).map(([key, item]) => [key, filter(item)]));
    else kept[name] = filter(value);
  }
  return kept;
}

/** The person's own commands are left out too: `npm run lint` would run the folder's code. */
function isSafeFromPerson({ marks }: KeyInfo): boolean {
  const safe: Mark[] = ['setting', 'restricts', 'replaces-rule', 'loosens', 'reaches-agent'];
  return marks.every((mark) => safe.includes(mark));
}

function isSafeFromProject(info: KeyInfo, value: unknown, personal: unknown): boolean {
  // A section is searched for safe keys, each of which is tested in its turn.
  if (info.keys && typeof value === 'object' && !Array.isArray(value) && !info.named) return isSafeFromPerson(info);
  const hasPersonalRule = Array.isArray(personal) ? personal.length > 0 : personal !== undefined;
  return (
    info.marks.includes('restricts') &&
    info.marks.every((mark) => mark === 'restricts' || (mark === 'replaces-rule' && !hasPersonalRule))
  );
}

/**
 * The config for a folder that the person has not trusted. Nothing runs or is read in the folder. The project may
 * only add denials, and its own words do not reach the agent.
 */
export function untrustedConfig(personal: ConfigFile, project: ConfigFile): Config {
  const config = resolveConfig(
    filterKeys(personal, keyTable, isSafeFromPerson),
    // `"guard": true` is the one value of that key that can only deny more.
    filterKeys(project.guard === true ? { ...project, guard: {} } : project, keyTable, isSafeFromProject, personal),
  );
  return { ...config, context: config.context?.text ? config.context : undefined };
}
