import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { globMatcher } from '../../config/globs.ts';
import { pathInside } from '../../platform/paths.ts';
import { listed } from '../../platform/wording.ts';
import type { JobContext, RuleBreach } from '../../protocol/job.ts';
import { ignoredFiles } from '../../snapshots/ignored-files.ts';
import { stores } from '../../state/layout.ts';
import { sayOnce } from '../../state/once.ts';

function modified(path: string): number | undefined {
  try {
    return statSync(path).mtimeMs;
  } catch {
    return undefined;
  }
}

/** A personal memory file is often ignored by git, or kept outside the project. No snapshot shows it, so its time must. */
function wasUpdated(root: string, update: string, causes: string[], changed: string[]): boolean {
  const name = pathInside(root, resolve(root, update));
  if (name !== undefined && changed.some((file) => file === name || file.startsWith(`${name}/`))) return true;
  const written = modified(resolve(root, update));
  if (written === undefined || !causes.some((file) => (modified(join(root, file)) ?? written + 1) <= written))
    return false;
  return name === undefined || ignoredFiles(root, [name]).size > 0;
}

/** Each rule speaks once in a conversation. Where that cannot be remembered it stays silent. */
export async function reminders(changed: string[], context: JobContext): Promise<RuleBreach[]> {
  const due = new Map<string, RuleBreach>();
  for (const { when, update, message, action = 'warn' } of context.config.reply.remind) {
    const causes = changed.filter(globMatcher(when));
    if (causes.length === 0 || wasUpdated(context.root, update, causes, changed)) continue;
    const advice = message ?? `Update ${update} if the next session should know about this.`;
    const key = JSON.stringify([update, when]);
    if (!due.has(key))
      due.set(key, {
        rule: 'reply.remind',
        action,
        message: `${listed(causes, 3)} changed, and ${update} did not. ${advice}`,
      });
  }
  const { fresh, remembered } = await sayOnce(stores.reminders, context, [...due.keys()]);
  return remembered ? fresh.flatMap((key) => due.get(key) ?? []) : [];
}
