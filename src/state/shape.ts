/** Validators for stored JSON. A tool call reads stores too, and these cost it next to nothing to load. */

export type Shape<Value> = (value: unknown) => value is Value;
export type Shaped<Test> = Test extends Shape<infer Value> ? Value : never;

type Fields = Record<string, Shape<unknown>>;
type OptionalKeys<Of extends Fields> = { [Key in keyof Of]: undefined extends Shaped<Of[Key]> ? Key : never }[keyof Of];
type ObjectOf<Of extends Fields> = { [Key in Exclude<keyof Of, OptionalKeys<Of>>]: Shaped<Of[Key]> } & {
  [Key in OptionalKeys<Of>]?: Shaped<Of[Key]>;
};

export const string = (value: unknown): value is string => typeof value === 'string';
export const number = (value: unknown): value is number => Number.isFinite(value);
export const boolean = (value: unknown): value is boolean => typeof value === 'boolean';
export const strings = (value: unknown): value is string[] => Array.isArray(value) && value.every(string);
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const oneOf =
  <const Value>(...values: Value[]): Shape<Value> =>
  (value): value is Value =>
    values.some((each) => each === value);

export const optional =
  <Value>(shape: Shape<Value>): Shape<Value | undefined> =>
  (value): value is Value | undefined =>
    value === undefined || shape(value);

export const array =
  <Value>(item: Shape<Value>): Shape<Value[]> =>
  (value): value is Value[] =>
    Array.isArray(value) && value.every(item);

export const pair =
  <First, Second>(first: Shape<First>, second: Shape<Second>): Shape<[First, Second]> =>
  (value): value is [First, Second] =>
    Array.isArray(value) && first(value[0]) && second(value[1]);

export const record =
  <Value>(item: Shape<Value>): Shape<Record<string, Value>> =>
  (value): value is Record<string, Value> =>
    isObject(value) && Object.values(value).every(item);

/** Other keys are let through, so that adding an optional field needs no new version. */
export function object<Of extends Fields>(fields: Of): Shape<ObjectOf<Of>> {
  const entries = Object.entries(fields);
  return (value): value is ObjectOf<Of> => isObject(value) && entries.every(([key, shape]) => shape(value[key]));
}
