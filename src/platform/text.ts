/** UTF-8 or UTF-16 of either byte order, with or without a byte order mark. */
export function decodeText(bytes: Buffer): string {
  const [first, second] = bytes;
  const even = (): Buffer => Buffer.from(bytes.subarray(0, bytes.length & ~1));
  let text: string;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) text = even().toString('utf16le');
  else if ((first === 0xfe && second === 0xff) || (first === 0 && second)) text = even().swap16().toString('utf16le');
  else text = bytes.toString('utf8');
  return text[0] === '\uFEFF' ? text.replace(/^\uFEFF+/, '') : text;
}

/** A file as editors save it. What is not Unicode is taken for Windows-1252, the "ANSI" of Western Windows. */
export function decodeFile(bytes: Buffer): string {
  const text = decodeText(bytes);
  const isLegacy = text.includes('\uFFFD') && !bytes.includes(0) && !bytes.includes('\uFFFD');
  return isLegacy ? new TextDecoder('windows-1252').decode(bytes) : text;
}
