/** The patch format of the `apply_patch` tool, which several hosts offer to OpenAI's models. */
import type { PatchedFile, Replacement } from '../protocol/event.ts';

const actions = { Add: 'add', Update: 'update', Delete: 'delete' } as const;

/**
 * The tool trims a header line unless it stands in an update's hunk, where a leading space marks context.
 * Hunk lines are told from headers in the same way here, so that no file is missed and none invented.
 */
export function readPatch(patch: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  let hunk: Replacement | undefined;
  for (const line of patch.replace(/\r?\n$/, '').split(/\r?\n/)) {
    const file = files.at(-1);
    const marker = file?.action === 'update' ? line.trimEnd() : line.trim();
    const header = /^\*\*\* (Add|Update|Delete) File: (.+)$/s.exec(marker);
    if (header) {
      const action = actions[header[1] as keyof typeof actions];
      const body = action === 'add' ? { content: '' } : action === 'update' ? { replacements: [] } : {};
      files.push({ path: (header[2] as string).trim(), action, ...body });
      hunk = undefined;
    } else if (file?.action === 'add' && line.startsWith('+')) {
      file.content += `${line.slice(1)}\n`;
    } else if (file?.replacements && marker.startsWith('*** Move to: ')) {
      file.movedTo = marker.slice('*** Move to: '.length).trim();
    } else if (file?.replacements && /^[-+ ]|^$/.test(line)) {
      if (!hunk) {
        hunk = { before: '', after: '' };
        file.replacements.push(hunk);
      }
      if (line[0] !== '+') hunk.before += `${line.slice(1)}\n`;
      if (line[0] !== '-') hunk.after += `${line.slice(1)}\n`;
    } else {
      hunk = undefined;
    }
  }
  return files;
}
