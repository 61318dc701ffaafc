/** Runs an installed line as its host would. */
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Host, Payload } from '../hosts/host.ts';
import type { Scene } from '../hosts/mimic.ts';
import { readAnswer, samplePayload, sampleTranscript } from '../hosts/mimics.ts';
import { timeoutSecondsOf } from '../hosts/settings-entries.ts';
import type { Site } from '../hosts/setup.ts';
import { setups } from '../hosts/setups.ts';
import type { Outcome } from '../protocol/event.ts';
import { wiredEntries } from './wired-hosts.ts';

export interface Firing {
  /** The host's name for the event. */
  event: string;
  command: string;
  matcher: unknown;
  cwd: string;
  /** The variables that the host adds. */
  env: Record<string, string>;
  payload: Payload;
  exitCode: number | null;
  stdout: string;
  stderr: string;
  ms: number;
  /** What the host makes of the answer; absent exactly when there is a `failure`. */
  outcome?: Outcome;
  failure?: string;
}

export interface FireOptions {
  /** Where the person has started the host; the root without it. */
  cwd?: string;
  /** A new one without it. */
  conversation?: string;
  /** Sent in place of the made-up payload. */
  payload?: Payload;
}

const hostVariables = /^(CURSOR|CLAUDE|GEMINI|COPILOT)_PROJECT_DIR$/;

function inShell(command: string, env: Record<string, string>): [program: string, args: string[]] {
  if (process.platform !== 'win32') return ['/bin/sh', ['-c', command]];
  const rewritten = command.replace(/\$\{(\w+)\}/g, (whole, name) => (name in env ? `\${env:${name}}` : whole));
  return [
    'powershell.exe',
    ['-NoProfile', '-NonInteractive', '-EncodedCommand', Buffer.from(rewritten, 'utf16le').toString('base64')],
  ];
}

/** Gives nothing when no line is installed for the scene's event. The run leaves no audit record. */
export function fireLine(host: Host, site: Site, scene: Scene, options: FireOptions = {}): Firing | undefined {
  const entry = wiredEntries(host, site).find(({ eventName }) => eventName === host.eventNames[scene.kind]);
  if (!entry) return undefined;
  const { command, matcher, eventName: event } = entry;
  const { cwd, env } = setups[host.id].start(site, options.cwd ?? site.root, entry.fields);
  const seconds = timeoutSecondsOf(host.settings, entry, scene.kind);
  const inherited = Object.entries(process.env).filter(([name]) => !hostVariables.test(name));

  const folder = mkdtempSync(join(tmpdir(), 'turngate-'));
  try {
    const transcript = join(folder, 'transcript.jsonl');
    writeFileSync(transcript, sampleTranscript(host, scene));
    const conversation = options.conversation ?? `simulated-${randomUUID()}`;
    const stage = {
      root: site.root,
      cwd: options.cwd ?? site.root,
      conversation,
      turn: conversation,
      call: randomUUID(),
      time: Date.now(),
      transcript,
    };
    const payload = options.payload ?? samplePayload(host, scene, stage)?.payload ?? {};
    const started = Date.now();
    const run = spawnSync(...inShell(command, env), {
      cwd,
      env: { ...Object.fromEntries(inherited), ...env, TURNGATE_SIMULATED: '1' },
      input: JSON.stringify(payload),
      encoding: 'utf8',
      timeout: seconds * 1000,
      windowsHide: true,
    });
    const [stdout, stderr] = [run.stdout ?? '', run.stderr ?? ''];
    const outcome = run.status === 0 ? readAnswer(host, scene.kind, stdout) : undefined;
    const failure = outcome ? undefined : failureOf(run.status, run.error, seconds);
    return {
      event,
      command,
      matcher,
      cwd,
      env,
      payload,
      exitCode: run.status,
      stdout,
      stderr,
      ms: Date.now() - started,
      outcome,
      failure,
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function failureOf(exitCode: number | null, error: NodeJS.ErrnoException | undefined, seconds: number): string {
  if (error?.code === 'ETIMEDOUT') return `it did not answer within the host's limit of ${seconds} s`;
  if (exitCode === null) return error ? `it could not be started (${error.message})` : 'it was killed';
  return exitCode === 0 ? 'it printed no JSON answer' : `it exited with code ${exitCode}`;
}
