/** Operators. Only those that build strings and lists are evaluated. The others pass on where their data came from. */
import { spend } from '../../analysis.ts';
import { picked } from '../../programs/filters.ts';
import { isKnown, known, unknown, withText } from '../../value.ts';
import { asText, type Item, narrowed, opaque, type PowerShellState } from './state.ts';

const isLetterCode = ({ text }: Item): boolean => Number(text) >= 65 && Number(text) <= 122;
const isNumber = ({ text }: Item): boolean => /^\d+$/.test(text);

export function operate(operator: string, operands: Item[][], shell: PowerShellState): Item[] {
  const [left = [], right = []] = operands;
  const name = operator.replace(/^-[ci](?=replace|split|(not)?(match|like)|ne$)/, '-');
  const both = [...left, ...right];
  spend(shell.analysis, both.length >> 2);
  switch (name) {
    case '+':
      if (left[0]?.inList || left.length !== 1) return both;
      return both.every(isNumber) ? opaque() : [asText([...left, asText(right, shell)], shell, '')];
    case '-join':
      return [asText(left, shell, right[0]?.text ?? '')];
    case '-f': {
      const format = asText(left, shell);
      const pieces = format.text
        .split(/\{(\d+)\}/)
        .map((piece, index) => (index % 2 ? (right[Number(piece)] ?? unknown()) : withText(format, piece)));
      return [asText(pieces, shell, '')];
    }
    case '??':
      return left[0]?.text ? left : right;
    case '-split':
      return left.flatMap((item) => {
        const separator = right[0]?.text ?? '';
        if (isKnown(item.text) && /^[ ,;=/]$/.test(separator)) return item.text.split(separator, 1000).map(known);
        // What stands before the "=" of a setting is only its name.
        return separator === '=' ? [unknown(), picked(item)] : [unknown(item.sources)];
      });
    case '-replace':
      // A pattern that masks all after the "=" leaves only the names of settings.
      return /^(=|\(\?<==\))\.[*+]\$?$/.test(right[0]?.text ?? '') ? opaque() : opaque(both);
    case '-match':
    case '-notmatch':
    case '-like':
    case '-notlike':
    case '-ne':
      if (name === '-match') shell.variables.set('matches', left.map(picked));
      return left[0]?.isOneString ? opaque() : left.map((item) => (item.isFile ? narrowed(item) : picked(item)));
    case '-as':
      return left;
    case '-bxor':
      return [unknown([...asText(both, shell).sources, { kind: 'decoded' }])];
    default:
      return opaque();
  }
}

export function cast(type: string, items: Item[], shell: PowerShellState): Item[] {
  if (type === 'void') return [];
  if (type === 'string') return [asText(items, shell)];
  if (/^(bool|int|long)/.test(type)) return opaque();
  // Text that is spelled in character codes is hidden from its reader.
  if (type.startsWith('char') && items.some(isLetterCode)) return [unknown([{ kind: 'decoded' }])];
  return /^io\.(file|directory)info$/.test(type) ? items.map((item) => ({ ...item, isFile: true })) : items;
}
