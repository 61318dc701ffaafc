/** What shows that a Go test needs more than the code. */
import { posix } from 'node:path';
import { matcherOf } from '../choosing/suites/exclusions.ts';
import { isRunInBareJob, type SuiteSigns } from '../choosing/suites/signs.ts';
import { moduleIn, runsForEveryTest, siblingsOf, tagsOf, withoutUnfitTags } from './test-files.ts';
import { functionName, withoutFunctions } from './test-functions.ts';

const loading = (names: string): RegExp => new RegExp(`^(?:import|\\t) ?(?:[\\w.]+ )?"github\\.com/(?:${names})`, 'm');
/** A project may keep its own helpers for containers in another module. */
const containerLibrary = loading(
  'testcontainers/|ory/dockertest|orlangure/gnomock|dhui/dktest|[\\w./-]+/(?:imagetest|test(?:ing|utils?|helpers?)/(?:docker|containers?))"',
);
/** The clients of the machine's container engine. Every program for containers has one, so they count only in test code. */
const engineInTest =
  /^(?:import|\t) ?"testing"[\s\S]*?\b(?:NewClientWithOpts\([^)]*\.FromEnv|client\.New\(client\.FromEnv|NewEnvClient\(|docker\.NewClientFromEnv\(|bindings\.NewConnection\(|daemon\.Write\(\w+, )/;
const platformTag = /^(?:linux|darwin|windows|unix|\w+bsd|cgo|race|amd64|arm64|go1.*)$/;
/** A module's name needs no dot, so only these tell the standard library's packages from the project's. */
const standardLibrary =
  /^(?:archive|compress|container|crypto|database|debug|encoding|go|hash|html|image|index|io|log|math|mime|net|os|path|regexp|runtime|sync|testing|text|time|unicode)$/;

/** Whether `-run` picks none of a file's tests. Helpers, `TestMain` and a suite's methods may run for a test elsewhere. */
function isPassedOver(code: string, options: string): boolean {
  if (/ -run[= ]\^\$(?:\s|$)/.test(options)) return !runsForEveryTest.test(code);
  const wanted = / -run[= ]\^?(\w+)\$?(?:\s|$)/.exec(options)?.[1];
  if (wanted === undefined) return false;
  const functions = code.match(/^func (?:\(|\w+)/gm) ?? [];
  return functions.every((each) => /^func Test(?!Main$)/.test(each) && !each.includes(wanted));
}

/** The packages that `$(go list ./... | grep -v x)` drops. */
function droppedBy(line: string, module = ''): ((path: string) => boolean) | undefined {
  const filters = /\bgo list [^|]*\|(.*)/.exec(line)?.[1] ?? '';
  const patterns = [...filters.matchAll(/\be?grep((?: +-\w+(?: +(?:'[^']*'|"[^"]*"|[^-\s|)`][^\s|)`]*))?)+)/g)]
    .filter(([, args = '']) => / -\w*v/.test(args))
    .flatMap(([, args = '']) => args.match(/'[^']*'|"[^"]*"|[^\s]+/g) ?? [])
    .filter((word) => !word.startsWith('-'))
    .map((word) => word.replace(/^["']|["']$/g, '').replace(/\\([|()])/g, '$1'));
  return matcherOf(patterns, (path) => posix.join(module || '/', posix.dirname(path)));
}

export const suite: SuiteSigns = {
  source: /^(?!vendor\/).*\.go$/,
  isTest: (path) => path.endsWith('_test.go') && !path.includes('testdata/'),
  boundary: 'go.mod',
  settings: ({ words }, read) => ({ text: '', excludes: droppedBy(words.join(' '), moduleIn(read('go.mod'))) }),
  isOff(code, options) {
    const needsTag = tagsOf(code).some(
      (tag) => !platformTag.test(tag) && !new RegExp(`-tags[= ]\\S*${tag}`).test(options),
    );
    return isPassedOver(code, options) || needsTag || (/ -short\b/.test(options) && code.includes('testing.Short()'));
  },
  // An import starts with the module's name, whose length is not known here.
  imports: (code) =>
    [...code.matchAll(/^(?:import|\t) ?(?:[\w.]+ )?"([\w.-]+)\/([^"]+)"/gm)].flatMap(([, start = '', path = '']) =>
      standardLibrary.test(start) ? [] : path.split('/').map((_, at, parts) => `/${parts.slice(at).join('/')}`),
    ),
  moduleOf: (path) => (path.endsWith('_test.go') ? path : path.slice(0, Math.max(0, path.lastIndexOf('/'))) || '.'),
  sparing: ({ command, tests, files }, ci) =>
    !command.words.includes('-short') &&
    !isRunInBareJob(ci) &&
    ci.lines.some((line) => / -short\b/.test(line)) &&
    tests.some((test) => files.code(test).includes('testing.Short()'))
      ? {
          why: 'has tests that CI skips with -short',
          narrow: (text) => (/\bgo test\b/.test(text) ? text.replace(/\bgo test\b/, '$& -short') : undefined),
        }
      : undefined,
  runsInCopy: true,
  runsOffline: true,
  importsAll: true,
  siblingsOf,
  functionName,
  // A test is a part of its package.
  reach: (test, files) =>
    files.reachedFrom([
      test,
      ...siblingsOf(test, files),
      ...files.inFolderOf(test).filter((path) => !path.endsWith('_test.go')),
    ]),
  browser: loading('chromedp/chromedp|go-rod/rod|playwright-community/|tebeka/selenium'),
  containers: new RegExp(`${containerLibrary.source}|${engineInTest.source}`, 'm'),
  database: {
    manifests: ['go.mod'],
    driver:
      /(?:lib\/pq|jackc\/pgx|go-sql-driver\/mysql|mongo-driver|gorm\.io\/driver\/(?:postgres|mysql)|go-redis|redigo|rueidis|elastic(?:search)?\/|clickhouse|gocql|amqp|kafka|sarama|memcache)(?!.*\/\/ indirect)/,
    opens:
      /\b(?!os\.)\w+\.(?:Must)?(?:Open|Connect|Dial)\w*\((?!"sqlite|sqlite\.)|\b(?:pgx|redis|rueidis|mongo|kafka|kgo|sarama|elastic|gocql|memcache|migrate)\w*\.New|\bexec\.Command/,
    writes:
      /\bsqlx?\.(?:Open|(?:Must)?Connect)\("(?:postgres|pgx|mysql)|\bpgx(?:pool)?\.(?:Connect|New)\(|\.DropTable\(|\.Drop\((?:ctx|context\.)/,
  },
  without: (text, _, parts) => withoutFunctions(...withoutUnfitTags(text, parts)),
};
