// The samples in test/fixtures/released, with their placeholders filled in for a scratch project.
import { fixture } from '../support/scratch.js';

/** The digest of a path in the names of format version 1's state files. */
export function digestOf(text) {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (const unit of text.split('').map((character) => character.charCodeAt(0))) {
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x85ebca6b) ^ (high >>> 13);
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}

export function sampleText(name, project) {
  const text = fixture(`released/${name}`);
  if (!project) return text;
  return text
    .replaceAll('{{home}}', project.home)
    .replace(/\{\{digest (.+?)\}\}/g, (_, path) => digestOf(project.path(path)));
}

export const sample = (name, project) => JSON.parse(sampleText(name, project));

/** The samples were taken on Linux, and hold POSIX paths and shell syntax. */
export const onWindows = process.platform === 'win32';

export const jsonLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
