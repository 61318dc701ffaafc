import { print } from '../../render/terminal.ts';
import { maxNapMinutes, startNap } from '../../state/nap.ts';
import { type Command, UsageError } from '../command.ts';
import { currentProject } from '../current-project.ts';
import { clockOf } from '../log/time.ts';
import { count } from '../log/wording.ts';
import { cannotStore, confirm, recordControl, requirePerson } from '../trust/controls.ts';

const defaultMinutes = 10;

function minutesOf(words: string[]): number {
  const given = words.join(' ') || String(defaultMinutes);
  const minutes = /^\d+(\.\d+)?m?$/.test(given) ? Number.parseFloat(given) : 0;
  if (minutes > 0 && minutes <= maxNapMinutes) return minutes;
  throw new UsageError(`nap takes a number of minutes, above 0 and at most ${maxNapMinutes}, not "${given}".`);
}

export default {
  summary: 'Pause self-protection for some minutes, so that an agent can help with the config',
  words: '[<minutes>]',
  details: `The nap holds for all your projects and ends by itself: after ${defaultMinutes} minutes unless you say otherwise,\n${maxNapMinutes} at most. \`turngate wake\` ends it sooner. Needs a person at a terminal.`,
  options: { all: { help: 'Pause everything: guards, checks, context and rules' } },
  examples: ['turngate nap', 'turngate nap 30 --all'],
  async run(invocation) {
    const [minutes, all] = [minutesOf(invocation.words), invocation.has('all')];
    requirePerson('nap');
    print(
      all
        ? 'In all your projects, no tool call is guarded, no prompt is screened and no check\nruns while this nap lasts.'
        : "In all your projects, an agent may change turngate's config, hook entries and state\nwhile this nap lasts. The other guards and the checks stay on.",
    );
    if (!(await confirm(`Pause ${all ? 'everything' : 'self-protection'} for ${count(minutes, 'minute')}?`))) {
      print('Nothing has changed.');
      return 1;
    }
    const until = new Date(Date.now() + minutes * 60_000);
    if (!startNap({ all, until: until.getTime() })) throw cannotStore('The nap');
    await recordControl('nap', currentProject(), { all, until: until.toISOString() });
    print(`Paused until ${clockOf(until)}. \`turngate wake\` ends it sooner.`);
    return 0;
  },
} satisfies Command;
