/** What shows, in any language, that a test would use or change what a developer's machine has. */

/** A call that starts a process, up to the first word of its command. */
const starting = String.raw`\b(?:exec\w*|spawn\w*|Command\w*|run|check_call|Popen)\((?:\w+, )?\[?["'\x60]`;
/** What lies between two words of a command, be it one string or a list. */
const gap = String.raw`(?: |["'], *\[?["'])`;

export const startsContainerTool = new RegExp(`${starting}(?:docker|podman|kubectl|kind|helm)[ "'\`-]`);

export const installsPackages = new RegExp(
  `${starting}(?:(?:npm|pnpm|yarn|bun|pip3?|go|cargo)${gap}(?:install|add|ci)\\b|go${gap}run${gap}\\S+@)`,
);

/** The calls that load the current kubeconfig, and envtest, which needs an API server's programs or an existing cluster. */
export const usesCluster =
  /\benvtest\.Environment\b|\b(?:ctrl|config)\.GetConfigOrDie\(|\bclientcmd\.(?:BuildConfigFromFlags|RecommendedHomeFile)|sigs\.k8s\.io\/(?:kind|e2e-framework)\/|\bload_kube_config\(\)|\.loadFromDefault\(\)|\bClient::try_default\(/;

/** Terraform's and Pulumi's test libraries make real resources with whatever account is logged in. */
export const createsCloudResources = /\bterraform\.(?:InitAnd)?Apply\w*\(|\bintegration\.ProgramTest\(/;
