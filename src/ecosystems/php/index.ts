/** Composer's installed state. `init` proposes no checks for PHP. */
import type { Ecosystem } from '../ecosystem.ts';
import { stampsOf } from '../folder-listing.ts';

export const php: Ecosystem = {
  id: 'php',
  manifests: ['composer.json'],
  lockfiles: ['composer.lock'],
  installed: {
    fingerprint: (folder, names) => (names.has('vendor') ? stampsOf(folder, ['vendor/composer/installed.json']) : []),
    folders: ['vendor'],
  },
};
