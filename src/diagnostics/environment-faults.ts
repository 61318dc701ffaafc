/** Reads a failed run for the signs of something missing from the machine. Who is to blame is decided elsewhere. */

export interface FailedRun {
  output: string;
  exitCode: number;
  /** The diagnostics that were read from the output. */
  findings: readonly unknown[];
}

export type Fault = { kind: 'command' | 'script' | 'package' | 'python-module'; name: string } | { kind: 'node' };

const missingCommand = [
  /^(?:.{0,200}\W)?(?:ba|da|z|k)?sh: (?:(?:line )?\d+: )?([^\s:]+): (?:(?:command )?not found|No such file or directory|Permission denied)$/m,
  /^.{0,200}\.sh: (?:line )?\d+: ([^\s:]+): (?:command )?not found$/m,
  /command not found: ([^\s:]+)$/m,
  /^(?:\S*\/)?(?:env|make(?:\[\d+\])?): ['‘]?([^\s:'’]+)['’]?: (?:No such file or directory|Command not found)/m,
  /^'([^\s']+)' is not recognized as an internal or external command/m,
  /ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL.{0,20}Command "([^"]+)" not found/,
  /^\S*python[\d.]*(?:\.exe)?: No module named (\S+)$/m,
  /^error: no such command: `([^`]+)`/m,
  /^error: '([\w-]+)' is not installed for the toolchain/m,
  /^error: Failed to spawn: `([^`]+)`/m,
  /(?:cgo: C compiler "|^error: linker `)([^"`]+)["`] not found/m,
  /^Command not found: (\S+)/m,
  /npx canceled due to missing packages[^[\n]*\["(@?[^@"]+)/,
];
const missingScript = /(?:Missing script: |Couldn't find a script named |error Command |Script not found )"?([\w:.-]+)/;
const missingPackage =
  /(?:Cannot find (?:module|package)|Failed to resolve import|Could not resolve|Can't resolve) ['"]((?:@[\w.-]+\/)?\w[\w.-]*)[/'"]/g;
const missingPythonModule = /(?:ModuleNotFoundError: No module named '|library stub for module named ")(\w+)/g;
const wrongNode =
  /(?:error|ERR!) (?:code )?EBADENGINE|ERR_PNPM_UNSUPPORTED_ENGINE|The engine "node" is incompatible|NODE_MODULE_VERSION|requires (?:at least )?Node(?:\.js)? (?:version )?[v>=^ ]*\d|Node\.js version ["'^>= v]*\d[^\n]{0,60} is required/i;

/** Every fault that the output shows, the most telling first. */
export function faultsIn({ output, exitCode, findings }: FailedRun): Fault[] {
  const faults: Fault[] = [];
  // Beside real findings, such a line is more likely a test's own output.
  if (findings.length === 0 || exitCode === 127) {
    const command = missingCommand.map((pattern) => pattern.exec(output)?.[1]).find(Boolean);
    const script = missingScript.exec(output)?.[1];
    if (command) faults.push({ kind: 'command', name: command });
    if (script) faults.push({ kind: 'script', name: script });
    if (wrongNode.test(output)) faults.push({ kind: 'node' });
  }
  const names = (pattern: RegExp): string[] => [
    ...new Set([...output.matchAll(pattern)].map((match) => match[1] ?? '')),
  ];
  for (const name of names(missingPackage)) faults.push({ kind: 'package', name });
  for (const name of names(missingPythonModule)) faults.push({ kind: 'python-module', name });
  return faults;
}
