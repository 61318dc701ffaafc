/** Which files hold secrets. Names are compared in lower case, as macOS and Windows do. */

import { packagesFolder } from '../ecosystems/node/layout.ts';
import { baseName, isWithin, withinSystem } from '../effects/paths.ts';
import type { Source } from '../effects/value.ts';
import { credentialPaths } from './credential-paths.ts';
import type { FileSystemView } from './file-system.ts';

/** Folders that mostly hold secrets, so reading one recursively counts as reading a secret. */
const credentialFolders = ['.ssh', '.aws', '.gnupg', '.kube', '.docker', '.azure', '.config/gh', '.config/gcloud'];

interface SecretFile {
  /** `store` is a key or credential in the home folder or /etc. `key` is a private key anywhere else. */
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

/** The path relative to the home folder of this or any other user. */
function belowHome(path: string, view: FileSystemView): string | undefined {
  const home = [view.home, view.real(view.home)].find((folder) => isWithin(path, folder));
  return home === undefined
    ? /^\/(?:root|(?:home|Users)\/[^/]+)\/(.*)/.exec(withinSystem(path))?.[1]
    : path.slice(home === '/' ? 1 : home.length + 1);
}

function isStore(path: string, tree: boolean, view: FileSystemView): boolean {
  if (path.includes('/etc/') && /^(\/private)?\/etc\/(g?shadow-?|master\.passwd|ssh\/ssh_host_\w+_key)$/.test(path))
    return true;
  if (/^\/Library\/Keychains(\/|$)|^(\/mnt)?\/[a-z]\/Windows\/System32\/config\/(SAM|SECURITY)$/i.test(path))
    return true;
  const inHome = (path.startsWith('\0/.') ? path.slice(2) : belowHome(path, view))?.toLowerCase();
  if (!inHome || !'._al'.includes(inHome.charAt(0))) return false;
  if (tree && credentialFolders.includes(inHome)) return true;
  if (inHome.startsWith('.ssh/'))
    return !/\.pub$|\0|^\.ssh\/(conf|known_hosts|authorized_|allowed_signers|rc$|readme)/.test(inHome);
  // In an unknown folder, `.npmrc` is more likely a project's.
  return !(path[0] === '\0' && inHome === '.npmrc') && credentialPaths().some((store) => isWithin(inHome, store));
}

function isKey(path: string, name: string, view: FileSystemView): boolean {
  const pem = name.endsWith('.pem');
  if (!pem && !name.startsWith('id_') && !['.key', '.p12', '.pfx', '.ppk', '.p8'].some((end) => name.endsWith(end)))
    return false;
  const inProject = isWithin(path, view.root) ? path.slice(view.root.length) : path;
  const isTestData = /\/(_*fixtures?_*|testdata)\//.test(inProject) || inProject.includes(`/${packagesFolder}/`);
  if (isTestData || /pub|example|sample/.test(name)) return false;
  if (name.startsWith('id_') && !pem) return /^id_(\*|rsa|dsa|ecdsa|ed25519)([_-][\w-]+|\.bak|\.old)?$/.test(name);
  if (!pem && !name.endsWith('.key')) return true;
  // Certificates and public keys have these extensions too. If the name does not settle it, the content does.
  if (/priv|secret|master|^(server|tls|ssl|client)\.key$|key\.pem$|^id_/.test(name)) return true;
  return view.head(path, 16_384)?.includes('PRIVATE KEY') ?? false;
}

function kindOf(path: string, tree: boolean, view: FileSystemView): SecretFile['kind'] | undefined {
  const name = baseName(path).toLowerCase();
  // A folder named .env is a Python environment.
  if (isEnvFile(name)) return tree && view.isFolder(path) ? undefined : 'env';
  if (isStore(path, tree, view)) return 'store';
  return isKey(path, name, view) ? 'key' : undefined;
}

/** Both names count: a harmless link may lead to a secret, and `.env` may be a link to anywhere. */
export function secretFile(
  file: { path: string; named: string },
  tree: boolean,
  view: FileSystemView,
): SecretFile | undefined {
  for (const path of new Set([file.path, file.named])) {
    const kind = kindOf(path, tree, view);
    if (kind) return { kind, path };
  }
  return undefined;
}

/** A cache, because the same source appears in every effect that its data flows into. */
const verdicts = new WeakMap<Source, SecretFile | undefined>();

export function secretAmong(
  sources: readonly Source[],
  view: FileSystemView,
  ...kinds: SecretFile['kind'][]
): string | undefined {
  for (const source of sources) {
    if (source.kind !== 'file') continue;
    if (!verdicts.has(source)) verdicts.set(source, secretFile(source, source.tree, view));
    const secret = verdicts.get(source);
    if (secret && kinds.includes(secret.kind)) return secret.path;
  }
  return undefined;
}
