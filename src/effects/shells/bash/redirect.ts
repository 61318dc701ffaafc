import type { HereDoc, Redirection } from 'unbash';
import { feed, openFile, readFile, specialStream } from '../../streams.ts';
import { isKnown, nothing, unknown, type Value, withText } from '../../value.ts';
import { expandParts, expandText, expandWord } from './expand.ts';
import type { Scope, Stream } from './scope.ts';

function hereDocument({ body, delimiter }: HereDoc, scope: Scope): Value {
  if (body.parts && !delimiter?.quoted) return expandParts(body.parts, scope);
  const text = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, '$1');
  return { text, sources: isKnown(text) ? [] : scope.codeSources };
}

/** The streams that a command has under its redirections. */
export function redirected(redirections: readonly Redirection[], scope: Scope): Scope['streams'] {
  if (redirections.length === 0) return scope.streams;
  const streams: Record<number, Stream> = { ...scope.streams };
  for (const redirection of redirections) {
    const { operator, descriptor } = redirection;
    const given = descriptor && (descriptor.type === 'FileDescriptor' ? descriptor.value : 10);
    const number = given ?? (operator[0] === '<' ? 0 : 1);
    if (descriptor?.type === 'FileDescriptorVariable') scope.variables.set(descriptor.name, [withText(nothing, '10')]);
    if (redirection.type === 'HereDoc') streams[number] = feed(hereDocument(redirection, scope));
    else if (!redirection.target) continue;
    else if (redirection.type === 'HereString') {
      const value = expandText(redirection.target, scope);
      streams[number] = feed(withText(value, `${value.text}\n`));
    } else {
      const text = expandWord(redirection.target, scope)[0]?.text ?? '';
      const inner = { ...scope, streams };
      const copies = operator.endsWith('&') && (text === '-' || Number.isInteger(Number(text)));
      if (copies) streams[number] = streams[Number(text)] ?? feed(unknown());
      else if (operator[0] === '<')
        streams[number] = specialStream(inner, text) ?? feed(readFile(inner, text, { quiet: true }));
      else {
        const stream = openFile(inner, text, operator.endsWith('>>') ? 'append' : 'replace');
        streams[number] = stream;
        if (operator.includes('&') && given === undefined) streams[2] = stream;
      }
    }
  }
  return streams;
}
