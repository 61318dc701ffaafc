/** A 64-bit digest for file names. Not for security; node:crypto would cost a tenth of a hook's start-up. */
export function shortHash(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x85ebca6b) ^ (high >>> 13);
  }
  return (high >>> 0).toString(16).padStart(8, '0') + (low >>> 0).toString(16).padStart(8, '0');
}

/** A safe, readable and unique file name for any text. */
export function fileNameFor(label: string, identity: string = label): string {
  return `${label.replace(/[^\w-]+/g, '_').slice(0, 32)}-${shortHash(identity)}`;
}
