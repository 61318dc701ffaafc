// The table of keys is written from the schema. `npx vitest run test/docs --update` writes it again.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkout } from '../support/scratch.js';

const schema = JSON.parse(fs.readFileSync(path.join(checkout, 'dist', 'schema.json'), 'utf8'));
const page = path.join(checkout, 'docs', 'config.md');

function typeOf(node) {
  if (node.anyOf) return node.anyOf.map(typeOf).join(' or ');
  if (node.enum) return node.enum.length > 5 ? 'name' : node.enum.map((word) => `\`${word}\``).join(', ');
  return node.type === 'array' ? `list of ${typeOf(node.items)}` : node.type;
}

function rowsOf(node, name) {
  if (node.anyOf) return node.anyOf.flatMap((form) => rowsOf(form, name));
  if (node.items) return rowsOf(node.items, `${name}[]`);
  if (typeof node.additionalProperties === 'object') return rowsOf(node.additionalProperties, `${name}.<name>`);
  return Object.entries(node.properties ?? {}).flatMap(([key, inner]) => {
    const full = name ? `${name}.${key}` : key;
    const meaning = `${inner.description.replace(/\{files?\}|(?<= )[*^$](?= )/g, '`$&`')}${node.required?.includes(key) ? ' Required.' : ''}`;
    return [[`\`${full}\``, typeOf(inner), meaning], ...rowsOf(inner, full)];
  });
}

test('the config reference lists exactly the keys of the schema', async () => {
  const [prose] = fs.readFileSync(page, 'utf8').split('<!-- keys -->');
  const rows = [['Key', 'Type', 'Meaning'], ...rowsOf(schema, '')];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const table = rows
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
  await expect(`${prose}<!-- keys -->\n\n${table}\n`).toMatchFileSnapshot(page);
});
