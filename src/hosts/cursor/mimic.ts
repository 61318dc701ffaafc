import type { ToolAction } from '../../protocol/event.ts';
import { text } from '../fields.ts';
import type { Payload } from '../host.ts';
import { asPatch, isStop, type Mimic, type NamedInput, type Scene, type Stage } from '../mimic.ts';

function toolOf(tool: ToolAction, cwd: string): NamedInput {
  switch (tool.kind) {
    case 'shell':
      return ['Shell', { command: tool.command, cwd, timeout: 30_000 }];
    case 'read':
      return ['Read', { file_path: tool.paths[0] }];
    case 'write':
      return ['Write', { file_path: tool.path, content: tool.content }];
    case 'edit': {
      const { before, after, all } = tool.replacements?.[0] ?? {};
      return ['StrReplace', { path: tool.path, old_string: before, new_string: after, replace_all: all }];
    }
    case 'patch':
      return ['ApplyPatch', { patch: asPatch(tool) }];
    case 'delete':
      return ['Delete', { file_path: tool.path }];
    case 'search':
      return [
        'Grep',
        {
          pattern: 'TODO',
          file_path: tool.paths[0],
          glob: tool.glob,
          output_mode: tool.namesOnly ? 'files_with_matches' : 'content',
        },
      ];
    case 'list':
      return ['List', { file_path: tool.paths[0], ignore: [] }];
    case 'fetch':
      return ['Fetch', { url: tool.urls[0] }];
    case 'mcp':
      return [`MCP:${tool.tool}`, {}];
    case 'subagent':
      return ['Task', { description: 'Look around', prompt: 'Look around.', subagent_type: tool.type }];
    default:
      return ['ReadLints', {}];
  }
}

function fieldsOf(scene: Scene, stage: Stage): Payload {
  if ('tool' in scene) {
    // Only a shell call has a folder, and it is empty unless the model named one.
    const cwd =
      scene.tool.kind === 'shell' ? (scene.tool.cwd ?? (stage.cwd === stage.root ? '' : stage.cwd)) : undefined;
    const [tool_name, tool_input] = toolOf(scene.tool, cwd ?? '');
    const result = scene.failed
      ? { hook_event_name: 'postToolUseFailure', error_message: 'It failed.', failure_type: 'error' }
      : { tool_output: '{}' };
    return { tool_name, tool_input, tool_use_id: stage.call, cwd, ...(scene.kind === 'after-tool' && result) };
  }
  if ('status' in scene) return { status: scene.status, loop_count: scene.loopCount ?? 0 };
  if (scene.kind === 'prompt') return { prompt: scene.text, attachments: [] };
  if ('text' in scene) return { text: scene.text };
  if (scene.kind === 'file-edited') return { file_path: scene.path, edits: [] };
  if (scene.kind === 'session-end') return { reason: scene.reason ?? 'completed', duration_ms: scene.durationMs };
  return scene.kind === 'compaction' ? { trigger: 'auto' } : {};
}

export const cursorMimic: Mimic = {
  payload: (scene, stage, eventName) => ({
    conversation_id: stage.within?.id ?? stage.conversation,
    generation_id: stage.turn,
    model: 'default',
    hook_event_name: eventName,
    cursor_version: '3.29.9',
    workspace_roots: [stage.root],
    user_email: null,
    transcript_path: stage.transcript ?? null,
    parent_tool_call_id: stage.within?.id,
    ...('subagent' in scene && {
      subagent_id: scene.subagent.id,
      subagent_type: scene.subagent.type,
      parent_conversation_id: stage.conversation,
    }),
    ...fieldsOf(scene, stage),
  }),
  read(lines, kind) {
    const answer = lines.at(-1) ?? {};
    const refused = kind === 'prompt' ? answer.continue === false : answer.permission === 'deny';
    return {
      deny: refused ? text(answer.user_message) : undefined,
      followUp: isStop(kind) ? text(answer.followup_message) : undefined,
      context: text(answer.additional_context),
      note: kind === 'compaction' ? text(answer.user_message) : undefined,
    };
  },
};
