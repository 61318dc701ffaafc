/** The first heading of a Markdown, AsciiDoc or reStructuredText document, or the title in its front matter. */
export function firstHeading(text: string): string | undefined {
  const lines = text.split('\n').map((line) => line.slice(0, 200).trimEnd());
  const bodyStart = lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0;
  let fenced = false;
  for (let index = bodyStart; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (/^ {0,3}(```|~~~)/.test(line)) fenced = !fenced;
    if (fenced) continue;
    const marked = /^ {0,3}(?:#{1,6}|=)\s+(.+?)(?:\s#+)?$/.exec(line)?.[1];
    if (marked) return marked;
    if (/^[^\s`~=-]/.test(line) && /^(={3,}|-{3,})$/.test(lines[index + 1] ?? '')) return line;
  }
  return /^title:\s*["']?(.+?)["']?$/m.exec(lines.slice(0, bodyStart).join('\n'))?.[1];
}
