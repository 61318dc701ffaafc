/** Whether the person has trusted this project with exactly this config text (empty without a config). */
export function isTrusted(_root: string, _configText: string): boolean {
  return false;
}

/** True the first time that it is asked about this project with this config text. */
export function firstDistrustNotice(_root: string, _configText: string): boolean {
  return true;
}
