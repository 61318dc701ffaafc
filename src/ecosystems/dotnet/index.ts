/** .NET. A build restores its packages into a cache in the home folder, so nothing is installed here. */
import type { Ecosystem } from '../ecosystem.ts';

const rootFiles = ['*.sln', '*.slnx', '*.csproj', '*.fsproj', '*.vbproj'];

export const dotnet: Ecosystem = {
  id: 'dotnet',
  manifests: rootFiles,
  lockfiles: ['packages.lock.json', 'Directory.Packages.props', 'paket.lock', 'dotnet-tools.json'],
  taskFiles: ['Directory.Build.props', 'Directory.Build.targets', 'global.json'],
  ignored: {
    leftovers: ['.vs', 'TestResults', '*.binlog'],
    // What a restore writes holds the working tree's path, and a build writes it anew.
    leftoverPaths: [
      /(?:^|\/)(?:bin|obj)\/(?:(?:x64|x86|arm64)\/)?(?:Debug|Release)$/,
      /(?:^|\/)obj\/(?:project\.(?:assets\.json|nuget\.cache)|[^/]+proj\.nuget\.[\w.]+)$/,
      /(?:^|\/)artifacts\/(?:bin|obj)$/,
    ],
    settings: ['appsettings.*.json', 'local.settings.json'],
  },
  tools: {
    analysers: [/^(?:dotnet (?:build|format|csharpier|fantomas)|csharpier)(?: |$)/],
    compilers: [/^dotnet build/],
  },
  // A build server would outlive the copy that started it.
  variables: { inCopy: () => ({ MSBUILDDISABLENODEREUSE: '1', UseSharedCompilation: 'false' }) },
  faults: {
    command: [
      /^Run "dotnet tool restore" to make the "([\w-]+)" command available/m,
      /but (dotnet-[\w-]+) does not exist/,
    ],
    runtime: [/A compatible \.NET SDK was not found|No \.NET SDKs were found|You must install or update \.NET/],
    network: [/Unable to load the service index for source https?:\/\/([\w.-]+)/],
  },
  settingsFile: /^\.globalconfig$|\.(?:ruleset|runsettings)$/,
  footprint: () => import('./footprint.ts'),
  weakenings: () => import('./weakenings.ts'),
  detection: { rootFiles, load: () => import('./detect.ts') },
  advice: () => import('./advice.ts'),
  catalog: () => import('./catalog.ts'),
};
