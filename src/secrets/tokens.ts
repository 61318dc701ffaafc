/** Keys and tokens that their issuers made recognisable. A new kind is one row. */

import { isPlaceholder, looksRandom } from './looks.ts';
import type { Span } from './span.ts';

/** `loose` marks a prefix that ordinary names can have too, so that the rest must look random. */
type Format = readonly [kind: string, pattern: RegExp, loose?: 'loose'];

// Every repeat is bounded, which keeps a scan linear. Of two rows that match at one place, the earlier names the kind.
const formats: readonly Format[] = [
  ['AWS access key', /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}/g],
  ['AWS Bedrock key', /ABSK[A-Za-z\d+/]{100,300}={0,2}/g],
  ['Google API key', /AIza[\w-]{35}/g],
  ['Google OAuth secret', /GOCSPX-[\w-]{28}/g],
  ['Google access token', /ya29\.[\w.-]{40,2000}/g, 'loose'],
  ['Azure client secret', /[\w~.]{3}\dQ~[\w~.-]{31,34}/g, 'loose'],
  ['DigitalOcean token', /do[opr]_v1_[a-f\d]{64}/g],
  ['GitHub token', /gh[pousr]_[A-Za-z\d]{36,255}|github_pat_\w{70,255}/g],
  ['GitLab token', /gl(?:pat|dt|rt|ptt|oas|cbt|ft|soat|agent)-[\w-]{20,300}(?:\.\w{2}\.\w{9}|\.\w{9})?/g],
  ['Anthropic API key', /sk-ant-[a-z]{3,8}\d\d-[\w-]{32,300}/g],
  ['OpenRouter API key', /sk-or-v1-[a-f\d]{64}/g],
  ['OpenAI API key', /sk-(?:proj|svcacct|admin)-[\w-]{32,300}|sk-[A-Za-z\d]{20}T3BlbkFJ[A-Za-z\d]{20}/g, 'loose'],
  ['API key', /sk-[A-Za-z\d]{32,200}/g, 'loose'],
  ['Groq API key', /gsk_[A-Za-z\d]{52}/g],
  ['xAI API key', /xai-[A-Za-z\d]{80}/g],
  ['Perplexity API key', /pplx-[A-Za-z\d]{48}/g],
  ['Hugging Face token', /hf_[A-Za-z\d]{34}/g],
  ['Replicate token', /r8_[A-Za-z\d]{37}/g, 'loose'],
  ['Slack token', /xox[abeprs]-\d{1,14}-[A-Za-z\d-]{16,250}|xapp-\d-[A-Z\d]{8,14}-\d{8,14}-[a-z\d]{32,128}/g],
  ['Slack webhook', /hooks\.slack\.com\/(?:services|workflows|triggers)\/[A-Z\d/]{12,60}\/[A-Za-z\d]{20,64}/g],
  ['Discord webhook', /discord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,80}/g],
  ['Telegram bot token', /(?:bot)?\d{8,10}:AA[\w-]{33}/g],
  ['Stripe key', /[sr]k_(?:live|test|prod)_[A-Za-z\d]{20,250}/g],
  ['webhook signing secret', /whsec_[A-Za-z\d+/]{32,100}/g],
  ['Square token', /sq0(?:atp|csp)-[\w-]{22,43}/g],
  ['Shopify token', /shp(?:at|ca|pa|ss)_[a-fA-F\d]{32}/g],
  ['SendGrid API key', /SG\.[\w-]{22}\.[\w-]{43}/g],
  ['npm token', /npm_[A-Za-z\d]{36}/g, 'loose'],
  ['PyPI token', /pypi-AgE[\w-]{50,1000}/g],
  ['RubyGems key', /rubygems_[a-f\d]{48}/g],
  ['Docker token', /dckr_(?:pat|oat)_[\w-]{27,40}/g],
  ['Vault token', /hv[sbr]\.[\w-]{24,500}/g, 'loose'],
  ['Terraform Cloud token', /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,70}/g],
  ['Pulumi token', /pul-[a-f\d]{40}/g],
  ['Doppler token', /dp\.(?:pt|sa|ct|st(?:\.[\w-]{2,35})?)\.[A-Za-z\d]{40,44}/g],
  ['1Password token', /ops_eyJ[\w+/-]{200,2000}={0,2}/g],
  ['age secret key', /AGE-SECRET-KEY-1[A-Z\d]{58}/g],
  ['Databricks token', /dapi[a-f\d]{32}/g],
  ['Supabase key', /sbp_[a-f\d]{40}|sb_secret_[\w-]{28,60}/g],
  ['PlanetScale token', /pscale_(?:tkn|pw|oauth)_[\w-]{32,64}/g],
  ['Fly.io token', /fo1_[\w-]{43}|fm2_[A-Za-z\d+/]{100,2000}={0,2}/g],
  ['Vercel token', /vc[aikpr]_[A-Za-z\d]{40,80}/g, 'loose'],
  ['Netlify token', /nfp_[A-Za-z\d]{36}/g, 'loose'],
  ['Heroku API key', /HRKU-[\w-]{36,60}/g],
  ['Tailscale key', /tskey-[a-z]{3,8}-[A-Za-z\d]{8,20}-[A-Za-z\d]{20,64}/g],
  ['Grafana token', /glsa_[A-Za-z\d]{32}_[a-fA-F\d]{8}|glc_[A-Za-z\d+/]{32,400}={0,2}/g, 'loose'],
  ['Sentry token', /sntryu_[a-f\d]{64}|sntrys_eyJ[\w+/=]{60,500}/g],
  ['New Relic key', /NRAK-[A-Z\d]{27}/g],
  ['Atlassian token', /ATATT3[\w=-]{150,250}/g],
  ['Linear API key', /lin_api_[A-Za-z\d]{40}/g],
  ['Notion token', /ntn_\d{11}[A-Za-z\d]{35}/g],
  ['Figma token', /figd_[\w-]{40,60}/g],
  ['Postman API key', /PMAK-[a-f\d]{24}-[a-f\d]{34}/g],
];

const webToken = /(?<![\w-])eyJ[\w-]{10,2000}\.eyJ[\w-]{10,16000}\.[\w-]{20,2000}/g;
/** The subject "1234567890", which the sample tokens of tutorials carry. */
const sampleClaims = '.eyJzdWIiOiIxMjM0NTY3ODkw';

/** A match inside a longer word is chance, as in a hash. An escape such as \n or %3D is no part of a word. */
function standsAlone(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 4), start);
  return (
    (!/[A-Za-z\d]$/.test(before) || /(?:\\[nrt]|%[\dA-F]{2}|[[;]\d{0,2}m)$/.test(before)) &&
    !/[A-Za-z\d]/.test(text[end] ?? '')
  );
}

/** Random, or at least a long run of letters and digits that no name would have. */
function hasGeneratedBody(token: string): boolean {
  const body = token.replace(/^[a-z\d]{2,6}[-_.]/, '');
  return looksRandom(body, true) || (/[A-Za-z\d]{20}/.test(body) && /\d.*\d.*\d/.test(body));
}

export function findTokens(text: string): Span[] {
  // Most prompts hold no long word, and then none of the patterns needs compiling.
  if (!/[\w-]{20}|\dQ~/.test(text)) return [];
  const spans: Span[] = [];
  for (const [kind, pattern, loose] of [...formats, ['JSON Web Token', webToken] as Format]) {
    for (const { 0: value, index: start } of text.matchAll(pattern)) {
      const end = start + value.length;
      if (!standsAlone(text, start, end) || isPlaceholder(value) || value.includes(sampleClaims)) continue;
      if (!loose || hasGeneratedBody(value)) spans.push({ kind, start, end, certain: true });
    }
  }
  return spans;
}
