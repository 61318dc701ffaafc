/** The same function, which works out its answer once for arguments that are alike as JSON. */
export function remembered<Given extends unknown[], Answer>(
  work: (...given: Given) => Answer,
): (...given: Given) => Answer {
  const answers = new Map<string, Answer>();
  return (...given) => {
    // As a callback of `map`, it also gets an index and the whole list.
    const key = JSON.stringify(given.slice(0, work.length));
    if (!answers.has(key)) answers.set(key, work(...given));
    return answers.get(key) as Answer;
  };
}
