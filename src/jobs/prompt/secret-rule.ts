import type { Config } from '../../config/config.ts';
import { listed } from '../../platform/wording.ts';
import { findSecrets } from '../../secrets/index.ts';
import type { PromptObjection } from './objection.ts';

/** Counts only as a word of its own. Our message has it in quotes, so pasting that message back allows nothing. */
const consent = /(?:^|\s)turngate:allow-secret[.,;!]?(?:\s|$)/;

export function secretObjections(text: string, mode: Config['prompt']['secrets']): PromptObjection[] {
  const secrets = mode === 'off' ? [] : findSecrets(text);
  if (secrets.length === 0) return [];
  const rule = 'prompt.secrets';
  const found = listed([...new Set(secrets.map(({ kind, line }) => `${kind} on line ${line}`))]);
  const what = `${secrets.length === 1 ? 'a secret' : 'secrets'}: ${found}`;
  const cause = `the prompt holds ${what}`;
  if (consent.test(text)) return [{ rule, cause: `${cause}; the person allowed it` }];
  if (mode === 'warn')
    return [{ rule, cause, note: `The prompt that was just sent seems to hold ${what}. If that is real, revoke it.` }];
  const block = `It seems to hold ${what}. Take that out, or name the file or variable that holds it. To send the prompt as it is, add "turngate:allow-secret" to it, without the quotes.`;
  return [{ rule, cause, block }];
}
