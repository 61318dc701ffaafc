import { type Config, guardSection, resolveConfig } from './config.ts';
import type { ConfigFile } from './schema.ts';

/**
 * The config for a folder that the person has not trusted. The project may only add denials, and its own words do
 * not reach the agent. Personal commands are dropped too: `npm run lint` would run the folder's code.
 */
export function untrustedConfig(personal: ConfigFile, project: ConfigFile): Config {
  const { commands, paths, domains, tools } = guardSection(project);
  const mine = guardSection(personal).domains?.allow;
  const stricter: ConfigFile['guard'] = {
    commands: commands?.map(({ deny }) => ({ deny })),
    paths: paths?.map(({ deny, match }) => ({ deny, match })),
    tools: tools?.map((rule) => (typeof rule === 'string' ? rule : rule.deny)),
    domains: { deny: domains?.deny, allow: mine?.length ? mine : domains?.allow },
  };
  const config = resolveConfig(personal, project.guard ? { guard: stricter } : {});
  return {
    ...config,
    checks: [],
    edit: [],
    context: config.context?.text ? { ...config.context, files: [], pointers: [], run: undefined } : undefined,
    reply: { require: config.reply.require, forbidWrites: [], remind: [] },
  };
}
