import type { ToolAction } from '../../protocol/event.ts';
import { text } from '../fields.ts';
import type { Payload } from '../host.ts';
import { asCommand, asPatch, isStop, type Mimic, type NamedInput, type Scene, type Stage } from '../mimic.ts';

function toolOf(tool: ToolAction): NamedInput {
  switch (tool.kind) {
    case 'read':
    case 'list':
      return ['view', { path: tool.paths[0] }];
    case 'write':
      return ['create', { path: tool.path, file_text: tool.content }];
    case 'edit':
      return [
        'edit',
        { path: tool.path, old_str: tool.replacements?.[0]?.before, new_str: tool.replacements?.[0]?.after },
      ];
    case 'patch':
    case 'delete':
      return ['apply_patch', asPatch(tool)];
    case 'search':
      return [
        'grep',
        { pattern: 'TODO', paths: tool.paths[0], glob: tool.glob, output_mode: tool.namesOnly ? undefined : 'content' },
      ];
    case 'fetch':
      return ['web_fetch', { url: tool.urls[0] }];
    case 'mcp':
      return [`${tool.server}-${tool.tool}`, {}];
    case 'subagent':
      return ['task', { description: 'Look around', prompt: 'Look around.', agent_type: tool.type }];
    case 'other':
      return ['report_intent', { intent: 'Exploring' }];
    default:
      return [tool.dialect ? 'powershell' : 'bash', { command: asCommand(tool), description: 'Run a command' }];
  }
}

function fieldsOf(scene: Scene, stage: Stage): Payload {
  if ('tool' in scene) {
    const [toolName, toolArgs] = toolOf(scene.tool);
    const result = { resultType: scene.failed ? 'failure' : 'success', textResultForLlm: '' };
    const cwd = (scene.tool.kind === 'shell' && scene.tool.cwd) || stage.cwd;
    return { cwd, toolName, toolArgs, toolResult: scene.kind === 'after-tool' ? result : undefined };
  }
  if ('status' in scene) {
    const response = scene.kind === 'subagent-stop' ? scene.reply : undefined;
    return {
      transcriptPath: stage.transcript,
      stopReason: 'end_turn',
      stop_hook_active: Boolean(scene.loopCount),
      response,
    };
  }
  if (scene.kind === 'session-start') return { source: scene.source === 'resume' ? 'resume' : 'new' };
  if (scene.kind === 'session-end') return { reason: scene.reason ?? 'complete' };
  if (scene.kind === 'compaction') return { trigger: 'auto' };
  return scene.kind === 'prompt' ? { prompt: scene.text } : {};
}

export const copilotCliMimic: Mimic = {
  payload(scene, stage) {
    const agent = 'subagent' in scene ? scene.subagent : stage.within;
    return {
      sessionId: stage.within?.id ?? stage.conversation,
      timestamp: stage.time,
      cwd: stage.cwd,
      ...fieldsOf(scene, stage),
      ...(agent && { agentId: agent.id, agentType: agent.type, parentAgentId: stage.conversation }),
    };
  },
  replyRecord: (content) => ({ type: 'assistant.message', data: { content, toolRequests: [] } }),
  read(lines, kind) {
    const answer = lines.at(-1) ?? {};
    const blocked = answer.decision === 'block' ? text(answer.reason) : undefined;
    const denied = answer.permissionDecision === 'deny' ? text(answer.permissionDecisionReason) : undefined;
    return {
      deny: kind === 'before-tool' ? denied : kind === 'prompt' ? blocked : undefined,
      followUp: isStop(kind) ? blocked : undefined,
      context: text(answer.additionalContext),
      note: text(lines.find((line) => line.type === 'progress')?.message),
    };
  },
};
