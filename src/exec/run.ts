/** Runs a user's command line: no input, a time limit, bounded output, and no process left when it is ended. */
import { type ChildProcess, spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { type Output, OutputCollector } from './output-collector.ts';

export interface RunRequest {
  command: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  /** Ends the command as its time limit would. */
  signal?: AbortSignal;
  /** Also ends what a finished command has left running, such as a build daemon. Windows cannot. */
  endLeftovers?: boolean;
  /** Sees all of the output as it comes, stdout and stderr together. */
  onChunk?: (chunk: Buffer) => void;
}

export interface RunResult {
  /** 127 when a program was not found, on every platform, or not even the shell could be started. */
  exitCode: number;
  /** It was ended, by its time limit or by the signal. */
  timedOut: boolean;
  /** Why not even the shell could be started. */
  startError?: string;
  output: Output;
  ms: number;
}

/**
 * The watchdog waits on descriptor 3. A line there releases it; the end of the stream, which also comes when this
 * process is killed outright, makes it end the process group and whatever has left the group. The output goes
 * through `cat` because Node's pipes are sockets, on which `> /dev/stderr` fails. The exit code comes back on
 * descriptor 3, so a background process that holds the output open delays nothing.
 */
const supervisor = `
( ( trap '' TERM
    read -r _ <&3 && exit
    if [ -r /proc/self/environ ]; then
      strays=$(grep -lsF "$2=" /proc/[0-9]*/environ | cut -d/ -f3)
    else
      strays=$(ps -A -o pid= -o ppid= | awk -v top=$$ '{ up[$1] = $2 }
        END { for (pid in up) for (p = up[pid]; p > 1; p = up[p]) if (p == top) print pid }')
    fi
    kill -TERM $strays 0; sleep 0.3; kill -KILL $strays 0
  ) >/dev/null 2>&1 & )
{ ( export "$2=1"; exec /bin/sh -c "$1" ) 2>&1 3<&-; echo $? >&3; } | cat 3<&-`;

/** How long output may still arrive after the command has ended. */
const drainMs = 100;
const killWaitMs = 2000;
let runs = 0;

function startInSh({ command, cwd, env }: RunRequest): ChildProcess {
  const mark = `TURNGATE_RUN_${process.pid}_${++runs}`;
  return spawn('/bin/sh', ['-c', supervisor, 'turngate', command, mark], {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
  });
}

export async function runCommand(request: RunRequest): Promise<RunResult> {
  if (process.platform !== 'win32') return supervise(request, startInSh);
  const { missingProgram, startOnWindows } = await import('./windows.ts');
  const result = await supervise(request, startOnWindows);
  const { exitCode, output, timedOut } = result;
  const missing = timedOut ? undefined : missingProgram(request, exitCode, output.text);
  if (!missing) return result;
  return { ...result, exitCode: 127, output: { ...output, text: `${output.text}\ncommand not found: ${missing}\n` } };
}

function supervise(request: RunRequest, start: (request: RunRequest) => ChildProcess): Promise<RunResult> {
  const started = Date.now();
  const collector = new OutputCollector();
  const take = (chunk: Buffer): void => {
    collector.add(chunk);
    request.onChunk?.(chunk);
  };

  return new Promise((resolve) => {
    let child: ChildProcess | undefined;
    let exitCode: number | undefined;
    let timedOut = false;
    let finished = false;
    let startError: string | undefined;
    let cancel = (): void => {};
    let timer: NodeJS.Timeout | undefined;

    const after = (ms: number, action: () => void): void => {
      clearTimeout(timer);
      // A timer can fall due while this process is busy; one more turn of the loop reads what arrived meanwhile.
      timer = setTimeout(() => setImmediate(() => finished || action()), ms);
    };
    const finish = (): void => {
      if (finished) return;
      finished = true;
      clearTimeout(timer);
      request.signal?.removeEventListener('abort', cancel);
      for (const stream of child?.stdio ?? []) stream?.destroy();
      child?.unref();
      resolve({ exitCode: exitCode ?? 1, timedOut, startError, output: collector.finish(), ms: Date.now() - started });
    };
    const failToStart = (error: unknown): void => {
      startError = (error as Error).message;
      take(Buffer.from(`cannot start the command: ${startError}\n`));
      exitCode = 127;
      finish();
    };

    try {
      child = start(request).on('error', failToStart);
    } catch (error) {
      return failToStart(error);
    }
    const control = child.stdio?.[3] as Duplex | undefined;
    const { stdin, stdout } = child;
    const ended = (code: number): void => {
      if (timedOut || exitCode !== undefined) return;
      exitCode = code;
      // Otherwise `finish` sets the watchdog off. Any sooner, it could end `cat` before that has passed the output on.
      if (!request.endLeftovers) control?.write('\n');
      if (stdout?.readableEnded) finish();
      else after(drainMs, finish);
    };

    stdout?.on('data', take).on('end', () => exitCode !== undefined && finish());
    control
      ?.on('data', (line) => ended(Number.parseInt(String(line), 10)))
      .on('error', () => {})
      .on('close', () => timedOut && finish());
    // The supervisor in sh dies early only when the command kills its own process group. That of Windows gives the
    // command's exit code as its own.
    child.on('exit', (code, signal) => {
      if (timedOut && !control) finish();
      else if (signal || !control) ended(code ?? 128);
    });

    cancel = (): void => {
      if (exitCode !== undefined || timedOut) return;
      timedOut = true;
      (control ?? stdin)?.end();
      after(killWaitMs, finish);
    };
    after(request.signal?.aborted ? 0 : Math.max(0, request.timeoutMs), cancel);
    request.signal?.addEventListener('abort', cancel);
  });
}
