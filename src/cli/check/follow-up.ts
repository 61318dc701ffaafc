/** `turngate check --follow-up`. stdout is for the agent; what only the person can fix goes to stderr. */
import { isForAgent, isGreen, type Report } from '../../checks/report.ts';
import type { Snapshot } from '../../checks/snapshot.ts';
import type { Config } from '../../config/config.ts';
import { writeCommandFollowUp } from '../../render/follow-up.ts';
import { describeFailures } from '../../render/summary.ts';
import { print, printError } from '../../render/terminal.ts';
import type { Trees } from '../../snapshots/trees.ts';
import { describeWeakening, findWeakenings } from '../../turn/weakenings.ts';

interface Comparison {
  config: Config;
  trees?: Trees;
  base?: Snapshot;
  now?: Snapshot;
}

export async function printFollowUp(reports: Report[], { config, trees, base, now }: Comparison): Promise<void> {
  const tellsAgent = config.stop.weakenings !== 'off' && config.stop.weakenings !== 'note';
  const weakenings =
    tellsAgent && trees && base && now ? await findWeakenings(trees, base.tree, now.tree, config.checks) : [];
  if (reports.some(isForAgent) || weakenings.length > 0)
    print(writeCommandFollowUp(reports, weakenings.map(describeWeakening)));
  const others = describeFailures(
    reports.filter((report) => !isGreen(report) && !isForAgent(report) && report.status !== 'old'),
    false,
  );
  if (others) printError(others);
}
