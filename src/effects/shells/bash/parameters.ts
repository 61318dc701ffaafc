/** `${name...}` in its many forms. */
import type { ParameterExpansionPart, ParameterOperation, Word } from 'unbash';
import { spend } from '../../analysis.ts';
import { matchesGlob } from '../../glob.ts';
import { asGlob, isKnown, known, nothing, sourcesOf, UNKNOWN, unknown, type Value, withText } from '../../value.ts';
import { type BashState, lookUp, unsetValue } from './state.ts';

/** Removing a prefix or suffix tries every position, so it is done only for texts about as long as a path. */
const maxTrimmed = 512;

/** `expandText` of expand.ts, which imports this module and so passes it in. */
type ExpandText = (word: Word, shell: BashState) => Value;

function trim(text: string, operator: string, glob: string): string {
  const fromStart = operator[0] === '#';
  for (let step = 0; step <= text.length; step++) {
    const size = operator.length === 2 ? text.length - step : step;
    const cut = fromStart ? size : text.length - size;
    if (matchesGlob(glob, fromStart ? text.slice(0, cut) : text.slice(cut)))
      return fromStart ? text.slice(cut) : text.slice(0, cut);
  }
  return text;
}

function operate(text: string, operation: ParameterOperation, operands: string[]): string {
  const [first = '', second] = operands;
  if (!isKnown(text) || !operands.every(isKnown) || text.length + first.length > maxTrimmed) return UNKNOWN;
  switch (operation.type) {
    case 'Remove':
      return trim(text, operation.operator, asGlob(first));
    case 'Replace':
      if (asGlob(first) !== first || !first || (second ?? '').length > maxTrimmed) return UNKNOWN;
      if (operation.operator === '//') return text.split(first).join(second ?? '');
      return operation.operator === '/' ? text.replace(first, () => second ?? '') : UNKNOWN;
    case 'Slice':
      if (!operands.every((operand) => Number.isInteger(Number(operand)))) return UNKNOWN;
      return text.slice(Number(first)).slice(0, second === undefined ? undefined : Number(second));
    case 'CaseModification':
      return operation.operator === ',,'
        ? text.toLowerCase()
        : operation.operator === '^^'
          ? text.toUpperCase()
          : UNKNOWN;
    default:
      return UNKNOWN;
  }
}

function operandsOf(operation: ParameterOperation): (Word | undefined)[] {
  if (operation.type === 'Replace') return [operation.pattern, operation.replacement];
  if (operation.type === 'Slice') return [operation.offset, operation.length];
  return 'operand' in operation ? [operation.operand] : [];
}

function select(part: ParameterExpansionPart, shell: BashState, expandText: ExpandText): readonly Value[] | undefined {
  let items = lookUp(shell, part.parameter);
  if (part.prefix === '!') items = part.index ? [unknown()] : lookUp(shell, items?.[0]?.text || UNKNOWN);
  const index = part.index && expandText(part.index, shell).text;
  if (!items || part.parameter === '@' || part.parameter === '*' || index === '@' || index === '*') return items;
  const item = items.at(Number(index ?? 0));
  return index !== undefined && !(item && Number.isInteger(Number(index)))
    ? [unknown(sourcesOf(items))]
    : item
      ? [item]
      : [];
}

export function expandParameter(
  part: ParameterExpansionPart,
  shell: BashState,
  expandText: ExpandText,
): readonly Value[] {
  const { operation, parameter } = part;
  const items = select(part, shell, expandText);
  if (part.prefix === '#') return [unknown()];
  if (!operation) return items ?? (part.prefix ? [unknown()] : unsetValue(shell, parameter));
  const operands = operandsOf(operation).flatMap((word) => (word ? [expandText(word, shell)] : []));

  if (operation.type === 'Default') {
    const [operand = nothing] = operands;
    const empty = !items?.length || (operation.operator[0] === ':' && items.every(({ text }) => text === ''));
    if (operation.operator.endsWith('?') && !items) shell.variables.set(parameter, [unknown()]);
    if (operation.operator.endsWith('?')) return empty ? [unknown()] : items;
    if (operation.operator.endsWith('+'))
      return !items || items[0]?.text === UNKNOWN ? [unknown(operand.sources)] : [empty ? known('') : operand];
    if (empty && operation.operator.endsWith('=')) shell.variables.set(parameter, [operand]);
    return empty ? [operand] : items;
  }
  if (!items || (operation.type === 'Slice' && (parameter === '@' || part.index)))
    return [unknown(sourcesOf(items ?? []))];
  const texts = operands.map(({ text }) => text);
  return items.map((item) => {
    spend(shell.analysis, (Math.min(item.text.length, maxTrimmed) ** 2) >> 8);
    return withText(item, operate(item.text, operation, texts));
  });
}
