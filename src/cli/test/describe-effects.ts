import type { Effect, Target } from '../../effects/effect.ts';
import { readable, type Source } from '../../effects/value.ts';
import type { FileSystemView } from '../../guard/file-system.ts';

export interface DescribedEffect {
  kind: Effect['kind'];
  subject: string;
}

const origins: Record<Exclude<Source['kind'], 'file'>, string> = {
  download: 'a download',
  decoded: 'decoded text',
  socket: 'data from a socket',
  environment: 'the environment',
  'shell-session': 'a shell session',
  variable: 'a secret variable',
  keychain: 'stored credentials',
};

const word = (text: string): string => (/^[^\s'"]+$/.test(text) ? readable(text) : JSON.stringify(readable(text)));

function subjectOf(effect: Effect, view: FileSystemView): string {
  const from = (sources: readonly Source[]): string =>
    [
      ...new Set(sources.map((source) => (source.kind === 'file' ? view.show(source.path) : origins[source.kind]))),
    ].join(', ');
  const where = ({ path, extent }: Target): string =>
    extent === 'entries'
      ? `everything in ${view.show(path)}`
      : view.show(path) + (extent === 'tree' ? ' and all below' : '');
  switch (effect.kind) {
    case 'run':
    case 'control':
      return [effect.program, ...effect.args].map(word).join(' ');
    case 'read':
    case 'write':
    case 'delete':
    case 'permissions':
      return where(effect);
    case 'show':
    case 'send':
    case 'execute':
      return from(effect.sources);
    case 'list':
      return view.show(effect.path);
    case 'fetch':
      return readable(effect.url);
    case 'git':
      return effect.action;
    case 'git-record':
      return effect.action;
    case 'git-change':
      return effect.change;
    case 'git-remove':
      return `${effect.what} ${view.show(effect.name)}`;
    case 'operation':
      return `${effect.action} ${effect.target}${effect.name ? ` (${readable(effect.name)})` : ''}`;
    case 'format':
      return readable(effect.device ?? effect.program);
    case 'remove-package':
      return readable(effect.name);
    case 'fork-bomb':
      return 'endless processes';
  }
}

/** Each effect in words, once. "…" stands for what cannot be known without running the command. */
export function describeEffects(effects: readonly Effect[], view: FileSystemView): DescribedEffect[] {
  const described = effects
    .filter(({ kind }) => kind !== 'control' && kind !== 'git-change' && kind !== 'git-record')
    .map((effect) => ({
      kind: effect.kind,
      subject:
        subjectOf(effect, view) +
        (effect.via ? `, through ${effect.via}` : '') +
        (effect.onlyIf ? `, if ${effect.onlyIf}` : ''),
    }));
  return [...new Map(described.map((each) => [`${each.kind} ${each.subject}`, each])).values()];
}
