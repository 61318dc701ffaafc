// Made-up secrets, put together at run time so that no scanner finds one in this repository.
import { createHash } from 'node:crypto';

const alphabets = {
  mixed: 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789',
  upper: 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567',
  hex: '0123456789abcdef',
  digits: '0123456789',
};

/** The same for the same seed. */
export function noise(length, alphabet = 'mixed', seed = '') {
  const letters = alphabets[alphabet];
  const bytes = createHash('shake256', { outputLength: length }).update(`${length} ${seed}`).digest();
  return [...bytes].map((byte) => letters[byte % letters.length]).join('');
}

export const githubToken = (seed) => `ghp${'_'}${noise(36, 'mixed', seed)}`;

export const tokens = [
  ['AWS access key', (seed) => `AK${'IA'}${noise(16, 'upper', seed)}`],
  ['GitHub token', githubToken],
  ['GitHub token', (seed) => `github_pat${'_'}${noise(22, 'mixed', seed)}_${noise(59, 'mixed', seed)}`],
  ['GitLab token', (seed) => `glpat${'-'}${noise(20, 'mixed', seed)}`],
  ['Google API key', (seed) => `AI${'za'}${noise(35, 'mixed', seed)}`],
  ['Anthropic API key', (seed) => `sk-ant${'-'}api03-${noise(93, 'mixed', seed)}AA`],
  ['OpenAI API key', (seed) => `sk-proj${'-'}${noise(156, 'mixed', seed)}`],
  ['API key', (seed) => `sk${'-'}${noise(32, 'hex', seed)}`],
  ['Hugging Face token', (seed) => `hf${'_'}${noise(34, 'mixed', seed).replace(/\d/g, 'q')}`],
  [
    'Slack token',
    (seed) => `xox${'b'}-${noise(12, 'digits', seed)}-${noise(13, 'digits', seed)}-${noise(24, 'mixed', seed)}`,
  ],
  [
    'Slack webhook',
    (seed) =>
      `hooks.slack${'.'}com/services/T${noise(8, 'upper', seed)}/B${noise(10, 'upper', seed)}/${noise(24, 'mixed', seed)}`,
  ],
  ['Stripe key', (seed) => `sk_live${'_'}${noise(24, 'mixed', seed)}`],
  ['SendGrid API key', (seed) => `SG${'.'}${noise(22, 'mixed', seed)}.${noise(43, 'mixed', seed)}`],
  ['npm token', (seed) => `npm${'_'}${noise(36, 'mixed', seed)}`],
  ['PyPI token', (seed) => `pypi-${'AgE'}${noise(150, 'mixed', seed)}`],
  ['Telegram bot token', (seed) => `${noise(10, 'digits', seed)}:AA${noise(33, 'mixed', seed)}`],
  [
    'JSON Web Token',
    (seed) => `ey${'J'}${noise(30, 'mixed', seed)}.eyJ${noise(80, 'mixed', seed)}.${noise(43, 'mixed', seed)}`,
  ],
];
