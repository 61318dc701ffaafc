/** A turn's part in a tool call or a subagent's event: it is written down, and may begin the turn in another worktree. */
import { statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { earlyChecks, needsSnapshots } from '../config/config.ts';
import type { Effect } from '../effects/effect.ts';
import { findRepository } from '../platform/repository.ts';
import type { EventOf, ToolCall } from '../protocol/event.ts';
import type { JobContext } from '../protocol/job.ts';
import { holdEarlyRuns } from '../state/early-runs.ts';
import { appendLine, recordEnd, recordStart } from './authors/record.ts';

const beforeGit = () => import('./authors/before-git.ts');

/** By its text, since the end of a call is not analysed. A false match only costs two snapshots. */
const gitWritesTree =
  /\bgit(?: +-[Cc] +\S+| +--\S+)* +(?:am|apply|checkout|cherry-pick|clean|merge|mv|pull|rebase|reset|restore|revert|rm|stash(?! +(?:list|show))|switch)(?![\w-])/;

const movesFilesByGit = (tool: ToolCall, { config }: JobContext): boolean =>
  tool.kind === 'shell' && gitWritesTree.test(tool.command) && needsSnapshots(config);

/** The project's root in each linked worktree of its repository that holds one of these folders. */
function worktreesOf(folders: string[], root: string): string[] {
  const home = findRepository(root);
  if (!home || !statSync(join(home.commonDir, 'worktrees'), { throwIfNoEntry: false })) return [];
  const roots = [root, ...folders].flatMap((folder) => {
    const here = findRepository(folder);
    const isOther = here?.commonDir === home.commonDir && (here.gitDir !== here.commonDir || here.top !== home.top);
    return here && isOther ? join(here.top, relative(home.top, root)) : [];
  });
  return [...new Set(roots)];
}

export async function noteCallStart(
  event: EventOf<'before-tool'>,
  context: JobContext,
  effects: readonly Effect[] | undefined,
  asked: boolean,
): Promise<{ inWorktree: boolean }> {
  for (const effect of effects ?? []) {
    const args = effect.kind === 'run' && effect.program === 'git' ? effect.args : [];
    if (args.includes('stash') || args.includes('--autostash')) (await beforeGit()).recordStash(context);
    if (args.includes('--squash') && !args.includes('commit')) (await beforeGit()).recordSquash(args, context);
  }
  if (movesFilesByGit(event.tool, context)) (await beforeGit()).recordTree('before-git', event.tool, context);
  if (event.tool.kind === 'subagent' && context.abilities.subagentsLookLikeChats)
    appendLine(context, { kind: 'subagent-start', id: event.tool.type ?? '' });
  const { paths, opaque } = recordStart(event, context, effects, asked) ?? {};
  if (paths && event.tool.kind === 'shell' && earlyChecks(context.config).length > 0) holdEarlyRuns(context, opaque);
  const roots = worktreesOf(paths?.slice(0, 20).map((path) => dirname(path)) ?? [], context.root);
  if (needsSnapshots(context.config))
    for (const root of roots) (await import('./worktrees.ts')).joinWorktree({ ...context, root });
  return { inWorktree: paths !== undefined && roots.includes(context.root) };
}

export async function noteCallEnd(event: EventOf<'after-tool'>, context: JobContext): Promise<void> {
  recordEnd(event, context);
  if (movesFilesByGit(event.tool, context)) (await beforeGit()).recordTree('after-git', event.tool, context);
}

export function noteSubagent(
  { kind, subagent }: EventOf<'subagent-start' | 'subagent-stop'>,
  context: JobContext,
): void {
  appendLine(context, { kind, id: subagent.id ?? subagent.type ?? '' });
}
