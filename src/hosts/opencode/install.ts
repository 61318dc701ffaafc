import { moduleInstaller } from '../installers/module-hooks/installer.ts';
import { host as opencode } from './index.ts';
import template from './module.mjs' with { type: 'text' };

export default moduleInstaller(opencode, template, {
  projectFiles: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  nextSteps: () => ['Restart any open session.'],
  obstacles: () =>
    ['1', 'true'].includes(process.env.OPENCODE_PURE ?? '')
      ? [{ problem: 'OPENCODE_PURE is set, so no plugin loads.', fix: 'Unset it.' }]
      : [],
});
