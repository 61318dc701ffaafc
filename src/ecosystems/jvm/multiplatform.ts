/** The tasks of a Kotlin Multiplatform build that need more than a JDK and what Gradle fetches. */

/** A task for a browser, a device or another operating system. */
export const needsOtherMachine = /browser|ios|tvos|watchos|macos|mingw|connected|device/i;

/** `js { … browser` or `wasmJs("name") { … browser`, with no other such target in between. */
const browserTarget = /\b(js|wasmJs)\b(?:\("(\w+)")?[^{\n]*\{(?:(?!\b(?:js|wasmJs)\b)[\s\S])*?\bbrowser ?[({]/g;
const browser = /\bbrowser ?[({]/g;
const simulatorTarget = /\b(?:ios|tvos|watchos)(?:X64|SimulatorArm64)(?=\(\)| \{)/g;
const dependsOnHost = /HostManager|os\.name|OperatingSystem\.current/;

/** The tests that `check` would start in a browser or a simulator. Nothing if their names cannot be told. */
export function testsOnOtherMachines(code: string): string[] | undefined {
  const inBrowser = [...code.matchAll(browserTarget)].map(([, kind, name]) => `${name ?? kind}BrowserTest`);
  const inSimulator = (code.match(simulatorTarget) ?? []).map((target) => `${target}Test`);
  const tasks = [...new Set([...inBrowser, ...inSimulator])];
  // Gradle refuses to exclude a task that does not exist on this machine.
  const isSure = inBrowser.length === (code.match(browser) ?? []).length && !dependsOnHost.test(code);
  return isSure ? tasks : undefined;
}

export const jvmTestTask = (code: string): string => `${/\bjvm\("(\w+)"\)/.exec(code)?.[1] ?? 'jvm'}Test`;
