import type { Report } from '../../checks/report.ts';
import { resultLine } from '../../render/summary.ts';
import { colors, duration, escapeControls, isLive, print } from '../../render/terminal.ts';

export interface Progress {
  start(label: string): void;
  report(report: Report): void;
  stop(): void;
}

/** Prints each result as it comes. On a terminal, the checks that are running stand below them with their times. */
export function showProgress(): Progress {
  const running = new Map<string, number>();
  let drawn = 0;
  const erase = (): void => {
    if (drawn > 0) process.stdout.write(`\x1b[${drawn}A\x1b[J`);
    drawn = 0;
  };
  const draw = (): void => {
    if (!isLive) return;
    erase();
    const { columns, rows } = process.stdout;
    for (const [label, since] of [...running].slice(0, (rows || 24) - 1)) {
      print(
        colors.cyan(
          `${'running'.padEnd(13)} ${escapeControls(label)}  ${duration(Date.now() - since)}`.slice(
            0,
            (columns || 80) - 1,
          ),
        ),
      );
      drawn++;
    }
  };
  const timer = setInterval(draw, 100).unref();
  return {
    start(label) {
      running.set(label, Date.now());
      draw();
    },
    report(report) {
      running.delete(report.label);
      erase();
      print(resultLine(report));
      draw();
    },
    stop() {
      clearInterval(timer);
      erase();
    },
  };
}
