// The audit log of a scratch project, read as another program would.
import fs from 'node:fs';
import path from 'node:path';

export const logOf = (project) => path.join(project.state, 'audit.jsonl');

/** Oldest first. */
export function partsOf(project) {
  const names = fs.existsSync(project.state) ? fs.readdirSync(project.state) : [];
  return names
    .filter((name) => /^audit.*\.jsonl$/.test(name))
    .sort()
    .map((name) => path.join(project.state, name));
}

export const storedText = (project) =>
  partsOf(project)
    .map((file) => fs.readFileSync(file, 'utf8'))
    .join('');

/** Oldest first. Throws on a damaged line. */
export const recordsOf = (project) =>
  storedText(project)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

let serial = 0;

/** Adds history to the log: each entry is a line, or the fields in which a record differs from a passed tool call. */
export function addHistory(project, entries, file = logOf(project)) {
  const lineOf = (fields) =>
    JSON.stringify({
      v: 1,
      time: new Date().toISOString(),
      id: `h${String(++serial).padStart(9, '0')}`,
      host: 'cursor',
      project: project.root,
      conversation: 'chat-1',
      event: 'before-tool',
      verdict: 'neutral',
      ms: 30,
      ...fields,
    });
  fs.mkdirSync(project.state, { recursive: true });
  fs.appendFileSync(file, entries.map((entry) => `${typeof entry === 'string' ? entry : lineOf(entry)}\n`).join(''));
}
