/** A cheap test that clears nearly every tool name and command, so that few tool calls load the detector. */

const secretSign =
  /@|PRIVATE KEY|Private-Lines|(?:secret|token|pass\w{0,20}|pwd|auth\w{0,20}|credentials?|key\w{0,20}|bearer)(?:["'\\\s]{0,24}[=:]| )/i;
/** Each `secretSign` holds one of these. Looking for them first saves most calls the pattern's compilation. */
const signParts = ['@', 'secret', 'token', 'pass', 'pwd', 'auth', 'credential', 'key', 'bearer', 'private-lines'];

export const capitalsAndDigits = (word: string): number => word.replace(/[^A-Z\d]+/g, '').length;

/** Tokens that may hold `-` or `_` anywhere, and so can by chance read like a name. */
const nameLikeToken =
  /gl[a-z]{2,5}-|github_pat_|dckr_|sb_secret_|pscale_|figd_|fo1_|sq0|xox.-|whsec_|fm2_|glc_|hv[sbr]\.|sk-(?:proj|svcacct|admin)-/;

/** An issued token has a long run that looks generated, unlike `mcp__github__create_issue`. */
const mayHoldToken = (text: string): boolean =>
  (text.match(/[\w+/~.-]{20,}/g) ?? []).some(
    (run) => capitalsAndDigits(run) > 1 || /[A-Za-z\d]{20}/.test(run) || nameLikeToken.test(run),
  );

/** True for every text in which the detector finds something. */
export function mayHoldSecret(text: string): boolean {
  const lowerCase = text.toLowerCase();
  return (signParts.some((part) => lowerCase.includes(part)) && secretSign.test(text)) || mayHoldToken(text);
}
