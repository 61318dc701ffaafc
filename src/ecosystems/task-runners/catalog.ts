import type { Catalog } from '../choosing/catalog.ts';
import { commandBehindNix } from './nix.ts';
import { preciousCommands } from './precious.ts';

export const catalog: Catalog = {
  tools: [],
  hazards: {},
  linesBehind({ words, folder }, files) {
    const texts = /^precious .*\blint\b/.test(words.join(' ')) ? preciousCommands(files) : [commandBehindNix(words)];
    return texts.flatMap((text) => (text ? { text, folder } : []));
  },
};
