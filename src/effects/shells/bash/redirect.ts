import type { HereDoc, Redirection } from 'unbash';
import type { IoStream } from '../../analysis.ts';
import { fixedInput, openFile, readFile, specialStream } from '../../streams.ts';
import { isKnown, nothing, unknown, type Value, withText } from '../../value.ts';
import { expandParts, expandText, expandWord } from './expand.ts';
import type { BashState } from './state.ts';

function hereDocument({ body, delimiter }: HereDoc, shell: BashState): Value {
  if (body.parts && !delimiter?.quoted) return expandParts(body.parts, shell);
  const text = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, '$1');
  return { text, sources: isKnown(text) ? [] : shell.codeSources };
}

/** The streams that a command has under its redirections. */
export function redirected(redirections: readonly Redirection[], shell: BashState): BashState['streams'] {
  if (redirections.length === 0) return shell.streams;
  const streams: Record<number, IoStream> = { ...shell.streams };
  for (const redirection of redirections) {
    const { operator, descriptor } = redirection;
    const given = descriptor && (descriptor.type === 'FileDescriptor' ? descriptor.value : 10);
    const number = given ?? (operator[0] === '<' ? 0 : 1);
    if (descriptor?.type === 'FileDescriptorVariable') shell.variables.set(descriptor.name, [withText(nothing, '10')]);
    if (redirection.type === 'HereDoc') streams[number] = fixedInput(hereDocument(redirection, shell));
    else if (!redirection.target) continue;
    else if (redirection.type === 'HereString') {
      const value = expandText(redirection.target, shell);
      streams[number] = fixedInput(withText(value, `${value.text}\n`));
    } else {
      const text = expandWord(redirection.target, shell)[0]?.text ?? '';
      const inner = { ...shell, streams };
      const copies = operator.endsWith('&') && (text === '-' || Number.isInteger(Number(text)));
      if (copies) streams[number] = streams[Number(text)] ?? fixedInput(unknown());
      else if (operator[0] === '<')
        streams[number] = specialStream(inner, text) ?? fixedInput(readFile(inner, text, { quiet: true }));
      else {
        const stream = openFile(inner, text, operator.endsWith('>>') ? 'append' : 'replace');
        streams[number] = stream;
        if (operator.includes('&') && given === undefined) streams[2] = stream;
      }
    }
  }
  return streams;
}
