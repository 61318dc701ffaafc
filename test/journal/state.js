import { vi } from 'vitest';

/** Runs the journal's code in this process, on a scratch project's state folder. */
export function withStateOf(project, work) {
  vi.stubEnv('XDG_STATE_HOME', project.path('~/.local/state'));
  try {
    return work();
  } finally {
    vi.unstubAllEnvs();
  }
}
