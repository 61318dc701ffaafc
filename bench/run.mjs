// npm run bench: measures turngate beside its yardsticks and peers. docs/performance.md gives the method.
import { parseArgs } from 'node:util';
import { disposeProjects } from './project.mjs';
import { machine, section, summary, writeResults } from './report.mjs';
import againstBuilds from './rows/against-builds.mjs';
import flood from './rows/flood.mjs';
import followUp from './rows/follow-up.mjs';
import fullStop from './rows/full-stop.mjs';
import manyPackages from './rows/many-packages.mjs';
import powershell from './rows/powershell.mjs';
import quietTurn from './rows/quiet-turn.mjs';
import session from './rows/session.mjs';
import toolCall from './rows/tool-call.mjs';
import verdicts from './rows/verdicts.mjs';

const rows = [toolCall, powershell, verdicts, quietTurn, fullStop, manyPackages, session, followUp, flood];
const usage = `Usage: npm run bench -- [row]... [--quick] [--write]
       npm run bench -- --against <folder>... [--quick]

${rows.map(({ id, title }) => `  ${id.padEnd(12)}${title}`).join('\n')}

  --against   Only compare tool calls with the build in this folder; may be repeated
  --quick     Few rounds: shows that it runs, not how fast
  --write     Put the results of a whole run into docs/performance.md`;

function readArguments() {
  const flag = { type: 'boolean' };
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { quick: flag, write: flag, help: flag, against: { type: 'string', multiple: true } },
    });
    const unknown = positionals.find((word) => !rows.some(({ id }) => id === word));
    if (unknown) throw new Error(`There is no row "${unknown}".`);
    if (values.write && (values.quick || positionals.length > 0))
      throw new Error('--write takes a whole run, with all rounds.');
    if (process.platform === 'win32') throw new Error('The benchmark needs Linux or macOS.');
    if (values.against) {
      if (values.write || positionals.length > 0) throw new Error('--against takes no rows and no --write.');
      return { ...values, chosen: [againstBuilds(values.against)] };
    }
    return { ...values, chosen: rows.filter(({ id }) => positionals.length === 0 || positionals.includes(id)) };
  } catch (error) {
    console.error(`${error.message}\n\n${usage}`);
    process.exit(2);
  }
}

function measure({ chosen, quick, write }) {
  const sections = [];
  const targets = [];
  console.log(`${machine()}\n`);
  for (const row of chosen) {
    try {
      const result = row.run({ quick });
      sections.push(section(row.title, result));
      targets.push(...result.targets);
      console.log(`${sections.at(-1)}\n`);
    } catch (error) {
      console.error(`${row.id} has no result: ${error.stack}\n`);
      process.exitCode = 1;
    } finally {
      disposeProjects();
    }
  }
  console.log(summary(targets));
  if (write && !process.exitCode) writeResults([machine(), summary(targets), ...sections].join('\n\n'));
}

const options = readArguments();
if (options.help) console.log(usage);
else measure(options);
