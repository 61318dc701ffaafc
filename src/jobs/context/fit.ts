/** Fits the parts of a pack into a budget, so that no long part crowds out the short ones. */
import { listed } from '../../platform/wording.ts';

export interface PackPart {
  /** How the part is called when it is cut. */
  name: string;
  text: string;
  /** Its claim on the budget, against 1 for the others. */
  weight?: number;
}

export interface Fitted {
  text: string;
  /** The names of the parts that were shortened or dropped. */
  cut: string[];
}

const between = '\n\n';
const mark = '\n[cut]';
/** Less of a part than this tells the reader nothing. */
const leastChars = 60;

/** At the end of a line where that loses little, and never inside a surrogate pair. */
function shorten(text: string, size: number): string {
  const head = text.slice(0, size).replace(/[\ud800-\udbff]$/, '');
  const lineEnd = head.lastIndexOf('\n');
  return (lineEnd > size * 0.7 ? head.slice(0, lineEnd) : head).trimEnd();
}

/** Short parts get all they need, and what they leave is shared among the rest. */
function shares(parts: PackPart[], room: number): Map<PackPart, number> {
  const need = ({ text, weight = 1 }: PackPart): number => text.length / weight;
  const sizes = new Map<PackPart, number>();
  let weights = parts.reduce((sum, { weight = 1 }) => sum + weight, 0);
  let left = room - between.length * parts.length;
  for (const part of parts.toSorted((a, b) => need(a) - need(b))) {
    const { weight = 1 } = part;
    const size = Math.min(part.text.length, Math.floor((left * weight) / weights));
    sizes.set(part, size);
    left -= size;
    weights -= weight;
  }
  return sizes;
}

function cutNotice(names: string[], budget: number): string {
  const notice = (what: string): string => `[Cut to fit ${budget} characters: ${what}.]`;
  const named = [8, 3, 1].map((most) => notice(listed(names, most))).find((text) => text.length <= budget / 2);
  return named ?? notice(`${names.length} of the parts`);
}

/** When even short shares do not fit, parts are dropped from the end. */
export function fit(parts: PackPart[], budget: number): Fitted {
  const whole = parts.map(({ text }) => text).join(between);
  if (whole.length <= budget) return { text: whole, cut: [] };
  let kept = parts;
  // The notice takes room too, and grows with what is cut to make that room.
  for (let reserve = 0; ; ) {
    const sizes = shares(kept, budget - reserve);
    const isWhole = (part: PackPart): boolean => sizes.get(part) === part.text.length;
    if (kept.some((part) => !isWhole(part) && (sizes.get(part) ?? 0) < leastChars)) {
      kept = kept.slice(0, -1);
      continue;
    }
    const cut = parts.filter((part) => !isWhole(part)).map(({ name }) => name);
    const notice = cutNotice(cut, budget);
    if (notice.length > reserve) {
      reserve = notice.length;
      continue;
    }
    const texts = kept.map((part) =>
      isWhole(part) ? part.text : shorten(part.text, (sizes.get(part) ?? 0) - mark.length) + mark,
    );
    return { text: [...texts, notice].join(between), cut };
  }
}
