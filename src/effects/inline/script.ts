import type { Call } from '../call.ts';
import type { Source, Value } from '../value.ts';
import type { Language } from './tokens.ts';

export interface Term extends Value {
  /** The dotted name of a function or module, such as `os.path.join`. */
  name?: string;
  /** What a method is called on. */
  receiver?: Term;
  /** The members of a list or an object. */
  items?: Term[];
  /** The values that a loop's variable takes in turn. */
  choices?: Term[];
  /** The name of the keyword argument or object key that holds it. */
  label?: string;
}

export interface InlineScript {
  call: Call;
  code: string;
  sources: readonly Source[];
  language: Language;
  args: readonly Value[];
  variables: Map<string, Term>;
  printed: Value[];
  run(code: string): void;
}
