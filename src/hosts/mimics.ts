import type { EventKind, Outcome } from '../protocol/event.ts';
import { claudeCodeMimic } from './claude-code/mimic.ts';
import { codexMimic } from './codex/mimic.ts';
import { copilotCliMimic } from './copilot-cli/mimic.ts';
import { cursorMimic } from './cursor/mimic.ts';
import { isRecord, text } from './fields.ts';
import { geminiCliMimic } from './gemini-cli/mimic.ts';
import type { Host, HostId, Payload } from './host.ts';
import type { Mimic, Scene, Stage } from './mimic.ts';

const mimics: Record<HostId, Mimic> = {
  cursor: cursorMimic,
  'claude-code': claudeCodeMimic,
  codex: codexMimic,
  'gemini-cli': geminiCliMimic,
  'copilot-cli': copilotCliMimic,
};

export interface Sample {
  /** The host's name for the event. */
  event: string;
  payload: Payload;
}

/** What the host would send for a scene; nothing where it has no such event. */
export function samplePayload(host: Host, scene: Scene, stage: Stage): Sample | undefined {
  const event = host.eventNames[scene.kind];
  if (!event) return undefined;
  const payload = JSON.parse(JSON.stringify(mimics[host.id].payload(scene, stage, event)));
  return { event: text(payload.hook_event_name) ?? event, payload };
}

export function sampleTranscript(host: Host, scene: Scene): string {
  const record = scene.kind === 'stop' && mimics[host.id].replyRecord?.(scene.reply ?? '');
  return record ? `${JSON.stringify(record)}\n` : '';
}

/** What the host would make of a hook's stdout; nothing if that is no answer at all. */
export function readAnswer(host: Host, kind: EventKind, stdout: string): Outcome | undefined {
  let lines: unknown[];
  try {
    lines = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  } catch {
    return undefined;
  }
  if (!lines.every(isRecord)) return undefined;
  return Object.fromEntries(Object.entries(mimics[host.id].read(lines, kind)).filter(([, part]) => part));
}
