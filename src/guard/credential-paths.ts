import { hostFacts } from '../hosts/facts.ts';

/** All of `.ssh` is judged by the rules in secret-files.ts. Its usual keys are listed so that a glob can find them. */
const commonPaths = [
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
];

/** Below AppData on Windows. */
const windowsPaths = [
  ...['roaming/microsoft/credentials', 'roaming/microsoft/protect', 'roaming/microsoft/usersecrets'],
  ...['roaming/microsoft/vault', 'local/microsoft/credentials', 'local/microsoft/vault'],
  ...['roaming/github cli/hosts.yml', 'roaming/gnupg/private-keys-v1.d', 'roaming/composer/auth.json'],
  ...['roaming/gcloud/credentials.db', 'roaming/gcloud/access_tokens.db', 'roaming/gcloud/legacy_credentials'],
  ...['roaming/gcloud/application_default_credentials.json', 'roaming/terraform.d/credentials.tfrc.json'],
  ...['roaming/postgresql/pgpass.conf', 'roaming/mysql/.mylogin.cnf', 'roaming/rclone/rclone.conf'],
  ...['roaming/sops/age/keys.txt', 'roaming/doctl'],
].map((path) => `appdata/${path}`);

const macPaths = ['sops/age/keys.txt', 'doctl'].map((path) => `library/application support/${path}`);

/** The files and folders that hold credentials, relative to the home folder and in lower case. */
export const credentialPaths = (): string[] => [
  ...commonPaths,
  ...windowsPaths,
  ...macPaths,
  ...hostFacts().credentialPaths,
];
