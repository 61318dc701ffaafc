/** Project generators. With the right flag, they empty their folder without asking. */
import type { Call, Programs } from '../call.ts';
import { childOf } from '../paths.ts';
import { known, STAR } from '../value.ts';

function empties(call: Call, flags: string, skip = 0): undefined {
  const options = call.options('-t --template -p --preset -m --manager');
  const [folder, answer] = options.operands.slice(skip);
  const keeps = /^(ignore|no|false)$/.test((options.value(flags) ?? answer)?.text ?? '');
  if (!folder || !options.has(flags) || keeps) return;
  // They spare `.git`.
  call.delete([known(childOf(folder.text, STAR)), known(childOf(folder.text, '.env'))], true);
}

export const scaffolders: Programs = {
  'create-vite create-vite-extra create-rsbuild create-rspack': (call) => empties(call, '--overwrite --override'),
  'create-vue create-tauri-app': (call) => empties(call, '--force -f'),
  'vue laravel': (call) =>
    /^(create|new)$/.test(call.args[0]?.text ?? '') ? empties(call, '--force -f', 1) : undefined,
};
