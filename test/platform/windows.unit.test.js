import { renameSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { replaceFile } from '../../src/platform/files.ts';
import { withoutFolder } from '../../src/platform/paths.ts';

vi.mock('node:fs', async (original) => ({ ...(await original()), renameSync: vi.fn() }));

const { platform } = process;
const pretend = (value) => Object.defineProperty(process, 'platform', { value });
afterEach(() => pretend(platform));

test.each([
  ['C:\\My (old) app', "File 'C:/My (old) app/src/a.ts' is no module", "File 'src/a.ts' is no module"],
  ['C:\\app', 'in c:\\app\\a.ts and "C:\\\\app\\\\b.ts", from C:\\app', 'in a.ts and "b.ts", from .'],
  ['\\\\server\\share', 'in //server/share/a.ts', 'in a.ts'],
  ['/app', 'in /app/a.ts and /App/b.ts, from /app', 'in a.ts and /App/b.ts, from .'],
])('the folder %s is taken out of %j', (folder, text, expected) => {
  expect(withoutFolder(text, folder)).toBe(expected);
});

test.each([
  ['win32', 'EBUSY', 2, true],
  ['win32', 'EPERM', 100, false],
  ['win32', 'ENOENT', 1, false],
  ['linux', 'EPERM', 1, false],
])('on %s, a rename that meets %s %i times gets through: %s', (system, code, times, succeeds) => {
  let left = times;
  renameSync.mockImplementation(() => {
    if (left-- > 0) throw Object.assign(new Error(code), { code });
  });
  pretend(system);
  if (succeeds) replaceFile('a', 'b');
  else expect(() => replaceFile('a', 'b')).toThrow(code);
  expect(left < 0).toBe(succeeds);
});
