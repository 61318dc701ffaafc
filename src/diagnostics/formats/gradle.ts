import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const FAILED_TEST = /^(\S.* > .+) FAILED$/;
const FAILED_TASK = /^> Task (\S+) FAILED$/;
const KOTLIN = /^([ew]): (\S.*\.kts?):(\d+):(\d+) (.*)$/;
const BOOKKEEPING =
  /^(?:> Task |> Configure project |BUILD FAILED in |FAILURE: Build (?:failed with an exception|completed with \d+ failures)\.$|\d+: Task failed with an exception\.$|Deprecated Gradle features were used|\[Incubating\] Problems report)/;

const read: LineReader = (log) => {
  /** How many errors each failed task has printed. */
  const errorsOf = new Map<string, number>();
  let task = '';
  let counted = log.diagnostics.length;
  let goesOn = false;
  let hasProjects = false;
  const closeTask = (): void => {
    const errors = log.diagnostics.slice(counted).filter(({ severity }) => severity === 'error');
    // The compilers ran inside Gradle, so that is the program whose step was reached.
    for (const error of errors) if (error.tool === 'javac') error.tool = 'gradle';
    errorsOf.set(task, (errorsOf.get(task) ?? 0) + errors.length);
    counted = log.diagnostics.length;
  };

  return (text) => {
    const started = /^> Task (\S+)/.exec(text)?.[1];
    if (started) {
      closeTask();
      task = started;
      hasProjects ||= /^:(?!buildSrc|build-logic)[^:]+:/.test(task);
      if (FAILED_TASK.test(text)) log.count('gradle');
    }
    if (text.startsWith('BUILD FAILED in ')) log.total('gradle', 0);
    if (text.startsWith('FAILURE: Build completed with')) goesOn = true;
    const failedTests = /^\d+ tests? completed, (\d+) failed/.exec(text)?.[1];
    if (failedTests) log.total('gradle test', failedTests);
    if (failedTests || BOOKKEEPING.test(text)) return true;

    if (text === '* Try:') {
      log.takeWhile((line) => /^(?:> |Run with )/.test(line) && !line.startsWith('> Task'));
      return true;
    }
    if (text === '* What went wrong:') {
      closeTask();
      const block = log.takeWhile((line) => !/^(?:\* (?:Try:|Exception is:|Get more help)|BUILD FAILED)/.test(line));
      const failed = /^Execution failed for task '(\S+)'/.exec(block[0] ?? '')?.[1];
      const isTest = /test$/i.test(failed ?? '') && !/compile/i.test(failed ?? '');
      // Tasks that need the failed one never run, and without --continue neither do any others.
      if (!isTest || (hasProjects && !goesOn)) log.stoppedEarly = true;
      const isExplained = errorsOf.get(failed ?? '') || (task === '' && errorsOf.get(''));
      if (!isExplained) log.unexplained.push(...block.map((line) => line.trim()).filter(Boolean));
      return true;
    }

    const [, level, file, line, column, message] = KOTLIN.exec(text) ?? [];
    if (message) {
      log.add({
        tool: 'gradle',
        severity: level === 'e' ? 'error' : 'warning',
        ...sourceLocation(file, line, column),
        message,
      });
      return true;
    }
    const rule = FAILED_TEST.exec(text)?.[1];
    if (!rule) return / > .+ (?:PASSED|SKIPPED|STARTED)$/.test(text);
    const block = log.takeIndented(4).filter((next) => !/^\s+(?:at \S+\(|\.\.\. \d+ more)/.test(next));
    const [, source, row] = / at (\w+\.\w+):(\d+)$/.exec(block[0] ?? '') ?? [];
    log.add(
      {
        tool: 'gradle',
        severity: 'error',
        ...sourceLocation(source, row),
        rule,
        message: block.join('\n').trim() || 'Test failed',
      },
      'gradle test',
    );
    return true;
  };
};

export const gradle: OutputFormat = {
  id: 'gradle',
  recognises: /^(?:> Task :|FAILURE: Build (?:failed|completed) with )/m,
  read,
};
