// What a program that was written against 0.1.0's JSON may count on: each field, with its type and its value.
// Fields may be added anywhere. The lists below name the only other freedoms.

const wording = [
  ...['why', 'reason', 'problem', 'fix', 'stops', 'example', 'subject', 'limit', 'failure', 'stdout', 'stderr'],
  ...['deny', 'followUp', 'note', 'agent_message', 'user_message', 'followup_message', 'additional_context'],
  ...['systemMessage', 'permissionDecisionReason'],
];
const changing = ['version', 'id', 'time', 'until', 'lastFired', 'log', 'ms', 'contextChars'];

/** Lists that may gain entries, and change their order. */
const growing = [
  ...['hosts', 'events', 'guards', 'values', 'effects', 'records'],
  ...['problems', 'notes', 'warnings', 'undeliverable'],
];

/** Lists of sentences. */
const sentences = ['problems', 'warnings', 'ignored', 'rejected', 'outgrown', 'undeliverable', 'skipped'];

const typeOf = (value) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

/** Patterns for the paths, such as `json.checks.why`, at which only the type is promised. */
export const typeOnly = [
  new RegExp(`\\.(${[...wording, ...sentences].join('|')})$`),
  new RegExp(`\\.(${changing.join('|')})$`),
  // In a record it is a sentence; in doctor's findings it is a name.
  /\.records\.cause$/,
];

/** Each way in which `actual` breaks with `released`, as a sentence. `loose` is as `typeOnly`. */
export function breaks(released, actual, loose = [], path = 'output') {
  const fault = [`${path} was ${JSON.stringify(released)}, and is ${JSON.stringify(actual)}`];
  const type = typeOf(released);
  if (type !== typeOf(actual)) return fault;
  if (type === 'object')
    return Object.keys(released).flatMap((key) => breaks(released[key], actual[key], loose, `${path}.${key}`));
  if (type !== 'array') return released === actual || isLoose(released, loose, path) ? [] : fault;

  const inEntry = (entry, other) => breaks(entry, other, loose, path);
  if (!growing.includes(path.split('.').at(-1)))
    return released.length === actual.length ? released.flatMap((entry, at) => inEntry(entry, actual[at])) : fault;
  return released.flatMap((entry) => {
    const [nearest] = actual.map((other) => inEntry(entry, other)).sort((a, b) => a.length - b.length);
    return nearest ?? fault;
  });
}

function isLoose(released, loose, path) {
  // A format's version is a number; the product's is a string.
  if (path.endsWith('.version') && typeof released === 'number') return false;
  // What `status` shows of a config is the person's own text.
  return !path.includes('.values.') && loose.some((pattern) => pattern.test(path));
}
