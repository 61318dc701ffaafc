/** Programs that turn their input into another program's arguments. */

import { spend } from '../analysis.ts';
import type { Call, Programs } from '../call.ts';
import { fixedInput } from '../streams.ts';
import { joined, known, nothing, unknown, type Value, withText } from '../value.ts';

function itemsOf(call: Call, input: Value, byLine: boolean): Value[] {
  const items = input.text.split(byLine ? '\n' : /\s+/).filter(Boolean);
  spend(call.analysis, items.length);
  return items.map((item) => withText(input, byLine ? item : item.replace(/^(['"])(.*)\1$/, '$2')));
}

const filled = (word: Value, mark: string, item: Value): Value =>
  word.text.includes(mark) ? withText(joined([word, item]), word.text.split(mark).join(item.text)) : word;

export const xargs: Programs = {
  'xargs gxargs'(call) {
    const options = call.leadingOptions('-I -J -n -P -L -d -E -s -a --arg-file --delimiter --max-args --max-procs');
    const mark = options.value('-I -J --replace')?.text || (options.has('-i --replace') ? '{}' : undefined);
    const input = call.input(options.values('-a --arg-file'));
    const items = itemsOf(call, input, mark !== undefined || options.has('-0 --null -d --delimiter'));
    const words = options.operands.length > 0 ? options.operands : [known('echo')];
    const commands = mark ? items.map((item) => words.map((word) => filled(word, mark, item))) : [[...words, ...items]];
    for (const command of commands) call.launch(command, { 0: fixedInput(unknown()) });
    return nothing;
  },
  parallel(call) {
    const { operands } = call.leadingOptions('-j --jobs -n -N -P -S --halt --timeout');
    const at = operands.findIndex(({ text }) => text === ':::');
    const command = joined(at < 0 ? operands : operands.slice(0, at), ' ');
    const template = command.text.includes('{}') ? command : withText(command, `${command.text} {}`);
    for (const item of at < 0 ? itemsOf(call, call.stdin, true) : operands.slice(at + 1))
      call.shell(filled(template, '{}', item));
    return nothing;
  },
};
