import fs from 'node:fs';

/** Every file and link below a folder but `.git`, with its mode and bytes. Names are latin1, so any bytes will do. */
export function filesIn(root, folder = '') {
  const at = (name) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, 'latin1')]);
  const entries = fs.readdirSync(at(folder), 'latin1').flatMap((name) => {
    const path = folder + name;
    const stats = fs.lstatSync(at(path));
    if (stats.isDirectory()) return name === '.git' ? [] : Object.entries(filesIn(root, `${path}/`));
    const content = stats.isSymbolicLink()
      ? `link to ${fs.readlinkSync(at(path), 'latin1')}`
      : `${(stats.mode & 0o777).toString(8)} ${fs.readFileSync(at(path), 'latin1')}`;
    return [[path, content]];
  });
  return Object.fromEntries(entries);
}
