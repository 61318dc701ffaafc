import { homeFolder } from '../../platform/folders.ts';
import { claudeCode } from '../claude-code/profile.ts';
import type { HostProfile } from '../host.ts';
import { pathIn } from '../user-folders.ts';

export const cursor = {
  id: 'cursor',
  title: 'Cursor',
  programs: ['cursor-agent'],
  projectVariable: 'CURSOR_PROJECT_DIR',
  credentialPaths: [],
  editorFolders:
    /[\\/](\.cursor-server(-insiders)?|cursor-agent[\\/]versions|Cursor[^\\/]*\.app|\.mount_cursor[^\\/]*|cursor[\\/]resources|(share|opt|Programs)[\\/]cursor)([\\/]|$)/i,
  borrowsFrom: [claudeCode],
  recognisedBy: [{ has: ['cursor_version'], unique: true }],
  alwaysSends: ['conversation_id'],
  files: {
    file: (scope, root) => pathIn(scope === 'user' ? homeFolder() : root, '.cursor', 'hooks.json'),
  },
} satisfies HostProfile;
