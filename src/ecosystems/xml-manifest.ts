/** Reads the manifests and settings that are written in XML. */
import { join } from 'node:path';
import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { type ProjectFiles, UnreadableProject } from './project-files.ts';

/** The root element, or nothing if the file is absent or empty. */
export function readXml(files: ProjectFiles, name: string): XmlElement | undefined {
  const text = files.read(name).trim();
  try {
    // Maven knows HTML's entities, as in a developer's name.
    return (text && parseXml(text, { ignoreUndefinedEntities: true }).root) || undefined;
  } catch (error) {
    const line = error instanceof XmlError ? error.line : 1;
    throw new UnreadableProject(`${join(files.root, name)}:${line}: is not valid XML. Correct it first.`);
  }
}

/** The elements at a path such as `build/plugins/plugin`, in which `*` stands for any name. */
export const elementsAt = (start: XmlElement | undefined, path: string): XmlElement[] =>
  path
    .split('/')
    .reduce(
      (parents, name) =>
        parents
          .flatMap(({ children }) => children.filter((child) => child instanceof XmlElement))
          .filter((child) => name === '*' || child.name === name),
      start ? [start] : [],
    );

export const textAt = (start: XmlElement | undefined, path: string): string | undefined =>
  elementsAt(start, path)[0]?.text.trim();
