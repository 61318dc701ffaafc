/** The sections of INI files such as setup.cfg and tox.ini. A value goes on over the indented lines after it. */

export function iniSections(text: string): Record<string, Record<string, string>> {
  const sections = text
    .replaceAll('\r', '')
    .replace(/^\s*[#;].*\n?|[ \t]#.*/gm, '')
    .split(/^\[(.+)\]\s*$/m)
    .slice(1);
  const entriesOf = (body = '') =>
    [...body.matchAll(/^([\w.-]+) *[=:](.*(?:\n[ \t]+.*|\n(?=\n))*)/gm)].map((match) => match.slice(1));
  return Object.fromEntries(
    sections.flatMap((name, at) => (at % 2 ? [] : [[name, Object.fromEntries(entriesOf(sections[at + 1]))]])),
  );
}
