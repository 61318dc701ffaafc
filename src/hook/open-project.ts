import { type LoadedConfig, loadConfig } from '../config/load.ts';
import { untrustedConfig } from '../config/untrusted.ts';
import type { Scope } from '../hosts/host.ts';
import { isTrusted } from '../state/trust.ts';

export interface Project extends LoadedConfig {
  root: string;
  trusted: boolean;
}

/** A project's own line is covered by the host's trust in that project; a user's line needs `turngate trust`. */
export function openProject(root: string, scope: Scope): Project {
  const loaded = loadConfig(root);
  const trusted = scope === 'project' || isTrusted(root, loaded.project.text);
  const config = trusted ? loaded.config : untrustedConfig(loaded.personal.value, loaded.project.value);
  return { ...loaded, config, root, trusted };
}
