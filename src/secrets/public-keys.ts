/** Keys that are made to be shipped to every visitor's browser. They look like secrets, and are none. */
import type { Span } from './span.ts';

const publishable = /^(?:sb_publishable_|pk_(?:live|test)_)/;
/** How far the other fields of a Firebase config may stand from its key. */
const configReach = 600;
const firebaseField = /\.firebaseapp\.com|auth_?domain|messaging_?sender_?id/i;
const firebaseName = /firebase\w{0,20}key\W{1,8}$/i;
/** A browser's error shows the address that Firebase's own library called. */
const firebaseAddress = /\b(?:identitytoolkit|securetoken)\.googleapis\.com\/[\w/:]*\?key=$/;
const configName = /(?<![\w-])apiKey\W{1,8}$/;

/** Supabase's service-role key has the same form as its anon key. Only the role inside tells them apart. */
function isAnonKey(value: string): boolean {
  const claims = /^eyJ[\w-]+\.(eyJ[\w-]+)\.[\w-]+$/.exec(value)?.[1];
  if (!claims) return false;
  try {
    const { role, sub } = JSON.parse(Buffer.from(claims, 'base64url').toString());
    // A token with a subject is somebody's session.
    return role === 'anon' && sub === undefined;
  } catch {
    return false;
  }
}

/** Google's keys all look alike, and one for a paid API is a secret. Only its place shows that a key is Firebase's. */
function isFirebaseKey(text: string, { start, end }: Span): boolean {
  if (!text.startsWith('AIza', start)) return false;
  const name = text.slice(Math.max(0, start - 100), start);
  if (firebaseName.test(name) || firebaseAddress.test(name)) return true;
  if (!configName.test(name)) return false;
  const before = text.slice(Math.max(0, start - configReach), start).split(/[{}]/);
  const after = text.slice(end, end + configReach).split(/[{}]/);
  return firebaseField.test(`${before.at(-1)} ${after[0]}`);
}

export function isPublicKey(text: string, span: Span): boolean {
  const value = text.slice(span.start, span.end);
  return publishable.test(value) || isAnonKey(value) || isFirebaseKey(text, span);
}
