import type { HostId, Scope } from '../../hosts/host.ts';

export interface Diagnosis {
  /** The kind of cause, for programs. */
  cause:
    | 'broken-config'
    | 'config-warning'
    | 'no-checks'
    | 'not-wired'
    | 'rejected-settings'
    | 'missing-path'
    | 'outgrown'
    | 'host-limit'
    | 'switched-off'
    | 'not-trusted'
    | 'double-wiring'
    | 'wrong-node'
    | 'wrong-git'
    | 'missing-command'
    | 'not-offline'
    | 'unrecognised-caller'
    | 'stale-copy';
  host?: HostId;
  scope?: Scope;
  problem: string;
  fix: string;
  /** Worth knowing, but no reason to fail. */
  minor?: boolean;
}
