/** Which files hold secrets. Names are compared in lower case, as macOS and Windows do. */
import { baseName, isWithin } from '../effects/paths.ts';
import type { Source } from '../effects/value.ts';
import type { Place } from './place.ts';

/** Files and folders in the home folder. `.ssh` has rules of its own; its usual keys are here for globs to find. */
export const credentialPaths = [
  ...['.ssh/id_rsa', '.ssh/id_ed25519', '.ssh/id_ecdsa', '.gnupg/private-keys-v1.d', '.gnupg/secring.gpg'],
  ...['.netrc', '_netrc', '.git-credentials', '.config/git/credentials', '.config/gh/hosts.yml', '.config/hub'],
  ...['.config/glab-cli/config.yml', '.aws/credentials', '.aws/sso/cache', '.aws/cli/cache', '.boto', '.s3cfg'],
  ...['.config/gcloud/credentials.db', '.config/gcloud/access_tokens.db', '.config/gcloud/legacy_credentials'],
  ...[
    '.config/gcloud/application_default_credentials.json',
    '.azure/accesstokens.json',
    '.azure/msal_token_cache.json',
  ],
  ...['.kube/config', '.docker/config.json', '.config/containers/auth.json', '.terraform.d/credentials.tfrc.json'],
  ...['.npmrc', '.pypirc', '.gem/credentials', '.cargo/credentials', '.cargo/credentials.toml', '.composer/auth.json'],
  ...['.pgpass', '.my.cnf', '.mylogin.cnf', '.vault-token', '.config/rclone/rclone.conf', '.config/sops/age/keys.txt'],
  ...['.password-store', '.local/share/keyrings', 'library/keychains', '.cache/huggingface/token', '.config/doctl'],
  ...['.claude/.credentials.json', '.codex/auth.json', '.gemini/oauth_creds.json', '.config/github-copilot'],
];

/** Folders that are there for their secrets, so that reading one whole reads those. */
const credentialFolders = ['.ssh', '.aws', '.gnupg', '.kube', '.docker', '.azure', '.config/gh', '.config/gcloud'];

interface SecretFile {
  /** `store` is a key or credential of the person's; `key` is a private key anywhere else. */
  kind: 'env' | 'store' | 'key';
  path: string;
}

function isEnvFile(name: string): boolean {
  if (name === '.dev.vars') return true;
  if (!name.includes('.env')) return false;
  if (/[._-](examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema|skel|stub|vault)(\.|$)/.test(name))
    return false;
  if (/\.([cm]?[jt]sx?|py|md|enc|gpg|age|j2)$/.test(name)) return false;
  return /^\.env([.*~_-]|$)|^\.?(secrets?|credentials|prod|production|staging|local)\.env$/.test(name);
}

/** The part of a path below anybody's home folder. */
function belowHome(path: string, place: Place): string | undefined {
  const home = [place.home, place.real(place.home)].find((folder) => isWithin(path, folder));
  return home === undefined
    ? /^\/(?:root|(?:home|Users)\/[^/]+)\/(.*)/.exec(path)?.[1]
    : path.slice(home === '/' ? 1 : home.length + 1);
}

function isStore(path: string, tree: boolean, place: Place): boolean {
  if (path.includes('/etc/') && /^(\/private)?\/etc\/(g?shadow-?|master\.passwd|ssh\/ssh_host_\w+_key)$/.test(path))
    return true;
  const inHome = (path.startsWith('\0/.') ? path.slice(2) : belowHome(path, place))?.toLowerCase();
  if (!inHome || !'._l'.includes(inHome.charAt(0))) return false;
  if (tree && credentialFolders.includes(inHome)) return true;
  if (inHome.startsWith('.ssh/'))
    return !/\.pub$|\0|^\.ssh\/(conf|known_hosts|authorized_|allowed_signers|rc$|readme)/.test(inHome);
  // In an unknown folder, `.npmrc` is more likely a project's.
  return !(path[0] === '\0' && inHome === '.npmrc') && credentialPaths.some((store) => isWithin(inHome, store));
}

function isKey(path: string, name: string, place: Place): boolean {
  const pem = name.endsWith('.pem');
  if (!pem && !name.startsWith('id_') && !['.key', '.p12', '.pfx', '.ppk', '.p8'].some((end) => name.endsWith(end)))
    return false;
  const inProject = isWithin(path, place.root) ? path.slice(place.root.length) : path;
  if (/pub|example|sample/.test(name) || /\/(_*fixtures?_*|testdata|node_modules)\//.test(inProject)) return false;
  if (name.startsWith('id_') && !pem) return /^id_(\*|rsa|dsa|ecdsa|ed25519)([_-][\w-]+|\.bak|\.old)?$/.test(name);
  if (!pem && !name.endsWith('.key')) return true;
  // Certificates and public keys share these endings, so a name that does not tell is settled by the content.
  if (/priv|secret|master|^(server|tls|ssl|client)\.key$|key\.pem$|^id_/.test(name)) return true;
  return place.text(path, 16_384)?.includes('PRIVATE KEY') ?? false;
}

function kindOf(path: string, tree: boolean, place: Place): SecretFile['kind'] | undefined {
  const name = baseName(path).toLowerCase();
  // A folder named .env is a Python environment.
  if (isEnvFile(name)) return tree && place.isFolder(path) ? undefined : 'env';
  if (isStore(path, tree, place)) return 'store';
  return isKey(path, name, place) ? 'key' : undefined;
}

/** Both names count: a harmless link may lead to a secret, and `.env` may be a link to anywhere. */
export function secretFile(file: { path: string; named: string }, tree: boolean, place: Place): SecretFile | undefined {
  for (const path of new Set([file.path, file.named])) {
    const kind = kindOf(path, tree, place);
    if (kind) return { kind, path };
  }
  return undefined;
}

/** One source is met again in every effect that its data flows into. */
const verdicts = new WeakMap<Source, SecretFile | undefined>();

export function secretAmong(
  sources: readonly Source[],
  place: Place,
  ...kinds: SecretFile['kind'][]
): string | undefined {
  for (const source of sources) {
    if (source.kind !== 'file') continue;
    if (!verdicts.has(source)) verdicts.set(source, secretFile(source, source.tree, place));
    const secret = verdicts.get(source);
    if (secret && kinds.includes(secret.kind)) return secret.path;
  }
  return undefined;
}
