import type { ToolAction } from '../../protocol/event.ts';
import { text } from '../fields.ts';
import type { Payload } from '../host.ts';
import { asCommand, type Mimic, type NamedInput, readNested, type Scene, type Stage } from '../mimic.ts';

function toolOf(tool: ToolAction): NamedInput {
  switch (tool.kind) {
    case 'shell':
      return [tool.dialect ? 'PowerShell' : 'Bash', { command: tool.command }];
    case 'read':
      return ['Read', { file_path: tool.paths[0] }];
    case 'write':
      return ['Write', { file_path: tool.path, content: tool.content }];
    case 'edit': {
      const { before, after, all = false } = tool.replacements?.[0] ?? {};
      return ['Edit', { file_path: tool.path, old_string: before, new_string: after, replace_all: all }];
    }
    case 'search':
      return [
        'Grep',
        { pattern: 'TODO', path: tool.paths[0], glob: tool.glob, output_mode: tool.namesOnly ? undefined : 'content' },
      ];
    case 'fetch':
      return ['WebFetch', { url: tool.urls[0], prompt: 'Sum it up.' }];
    case 'mcp':
      return [`mcp__${tool.server}__${tool.tool}`, {}];
    case 'subagent':
      return ['Agent', { description: 'Look around', prompt: 'Look around.', subagent_type: tool.type }];
    case 'other':
      return ['TodoWrite', { todos: [] }];
    default:
      return ['Bash', { command: asCommand(tool) }];
  }
}

function fieldsOf(scene: Scene, stage: Stage, toolOf: (tool: ToolAction) => NamedInput): Payload {
  if ('tool' in scene) {
    const [tool_name, tool_input] = toolOf(scene.tool);
    const result = scene.failed
      ? { hook_event_name: 'PostToolUseFailure', error: 'It failed.' }
      : { tool_response: {} };
    const cwd = (scene.tool.kind === 'shell' && scene.tool.cwd) || stage.cwd;
    return { cwd, tool_name, tool_input, tool_use_id: stage.call, ...(scene.kind === 'after-tool' && result) };
  }
  if ('status' in scene) return { stop_hook_active: Boolean(scene.loopCount), last_assistant_message: scene.reply };
  if (scene.kind === 'session-start') return { source: scene.source === 'new' ? 'startup' : scene.source };
  if (scene.kind === 'session-end') return { reason: scene.reason ?? 'other' };
  return scene.kind === 'prompt' ? { prompt: scene.text } : {};
}

/** Codex differs only in its tools and in what it calls the turn. */
export function claudeStyleMimic(turnKey: string, toolOf: (tool: ToolAction) => NamedInput): Mimic {
  return {
    payload(scene, stage, eventName) {
      const agent = 'subagent' in scene ? scene.subagent : stage.within;
      return {
        session_id: stage.conversation,
        transcript_path: stage.transcript ?? null,
        cwd: stage.cwd,
        [turnKey]: scene.kind === 'session-start' ? undefined : stage.turn,
        permission_mode: 'default',
        agent_id: agent?.id,
        agent_type: agent?.type,
        hook_event_name: eventName,
        ...fieldsOf(scene, stage, toolOf),
      };
    },
    read(lines, kind) {
      const { specific, ...outcome } = readNested(lines.at(-1) ?? {}, kind);
      const denied = kind === 'before-tool' && specific.permissionDecision === 'deny';
      return denied ? { ...outcome, deny: text(specific.permissionDecisionReason) } : outcome;
    },
  };
}

export const claudeCodeMimic = claudeStyleMimic('prompt_id', toolOf);
