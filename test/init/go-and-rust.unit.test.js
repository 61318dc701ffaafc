import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { ci, detect, runsOf } from './detect.js';

const commandsOf = async (files, word) => (await runsOf(files)).runs.filter((run) => run.includes(word));
const editRuleOf = async (files) => (await detect(files)).formatters[0].format;

describe('Cargo', () => {
  const crate = { 'Cargo.toml': '[package]\n[workspace]\n' };

  it.each([
    ['cargo test --verbose --features a', 'cargo test --features a --no-fail-fast'],
    ['cargo nextest run -p a', 'cargo nextest run -p a --no-fail-fast'],
    ['cargo llvm-cov --all-features --lcov --output-path a.info', 'cargo test --all-features --no-fail-fast'],
    ['cargo test $FLAGS', 'cargo test --no-fail-fast'],
    ['cargo +1.70 test', 'cargo test --no-fail-fast'],
    ['cargo test --target thumbv7m-none-eabi', 'cargo test --no-fail-fast'],
    ['cat platforms | xargs -n 1 cargo test --target', 'cargo test --no-fail-fast'],
    ['cargo test -- --include-ignored', 'cargo test --no-fail-fast'],
    [{ uses: 'actions-rs/cargo@v1', with: { command: 'test', args: '--lib' } }, 'cargo test --lib --no-fail-fast'],
  ])('tests no more than CI does: %j', async (step, run) => {
    expect(await commandsOf({ ...crate, ...ci(step) }, 'test')).toEqual([run]);
  });

  it('keeps a few of the sets of features', async () => {
    const flags = [
      '--no-default-features -F a',
      '--no-default-features -F b',
      '--no-default-features',
      '--all-features',
    ];
    expect(await commandsOf({ ...crate, ...ci(...flags.map((each) => `cargo clippy ${each}`)) }, 'clippy')).toEqual([
      'cargo clippy --no-default-features -F a',
      'cargo clippy --no-default-features',
      'cargo clippy --all-features',
    ]);
  });

  it.each([
    ['cargo lint', { '.cargo/config.toml': '[alias]\nlint = "clippy --tests"' }],
    ['cargo make lint', { 'Makefile.toml': '[tasks.lint]\ncommand = "cargo"\nargs = ["clippy"]' }],
    ['cargo hack --each-feature clippy', {}],
  ])('is followed through `%s`', async (step, files) => {
    const { checks } = await detect({ ...crate, ...files, ...ci(step) });
    expect(checks.find(({ run }) => run === step).runs).toEqual([expect.stringMatching(/^cargo clippy/)]);
  });

  it('skips live tests under nextest too', async () => {
    const code = '#[tokio::test]\nasync fn loads() {\n  reqwest::get("https://crates.io").await;\n}\n';
    expect(await commandsOf({ ...crate, 'src/lib.rs': code, ...ci('cargo nextest run') }, 'test')).toEqual([
      'cargo nextest run --no-fail-fast -- --skip loads',
    ]);
  });

  it('does not let `cargo hack` edit the manifest', async () => {
    expect(await commandsOf({ ...crate, ...ci('cargo hack check --no-dev-deps') }, 'hack')).toEqual([]);
  });

  it("formats edits with the check's toolchain", async () => {
    expect(await editRuleOf({ ...crate, ...ci('cargo +nightly fmt --check') })).toMatch(/^rustfmt \+nightly /);
  });
});

describe('Go', () => {
  const module = { 'go.mod': 'module a\ngo 1.24\n', 'pkg/a_test.go': '' };

  it("tests CI's packages, and leaves no report", async () => {
    const files = {
      ...module,
      ...ci('go test -v -race -coverprofile=c.out -coverpkg "$(go list ./... | grep -v a)" ./pkg/...'),
    };
    expect(await commandsOf(files, 'go test')).toEqual(['go test -race ./pkg/...']);
  });

  it('keeps to the packages of a run that cannot be taken', async () => {
    const files = { ...module, ...ci('ASSETS=$(setup-envtest use) ginkgo ./pkg/...') };
    expect(await commandsOf(files, 'go test')).toEqual(['go test ./pkg/...']);
  });

  it('is not kept to the packages of a target that is left out', async () => {
    const Makefile = 'test:\n\tdocker compose up -d\n\tgo test ./pkg/...';
    expect(await commandsOf({ ...module, Makefile }, 'go test')).toEqual(['go test ./...']);
  });

  it.each(['./...', './... | grep -v mocks'])('reads the tests behind `go list %s`', async (list) => {
    const Makefile = `test:\n\tgo test $(shell go list ${list})`;
    const files = { ...module, Makefile, 'db/a_test.go': 'import "github.com/ory/dockertest"' };
    expect(await commandsOf(files, 'test')).toEqual(['go test ./pkg/...']);
  });

  it.each([
    ['test -z "$(gofmt -s -l .)"', 'gofmt -s'],
    ['make format && git diff --exit-code', 'gofumpt -extra'],
    ['git ls-files | xargs goimports -local a.io -d', 'goimports -local a.io'],
    ['go tool gofumpt -l .', 'go tool gofumpt'],
  ])('checks and formats as `%s` requires', async (step, formatter) => {
    const files = { ...module, Makefile: 'format:\n\tgofumpt -l -w -extra .\n', ...ci(step) };
    expect(await commandsOf(files, ' -')).toContain(`! (${formatter} -l . || echo failed) | grep .`);
    expect(await editRuleOf(files)).toBe(`${formatter} -w {file}`);
  });

  it.skipIf(process.platform === 'win32').each([
    ['finds nothing', 'gofumpt() { :; }', 0],
    ['only reports a download', 'gofumpt() { echo "go: downloading a" >&2; }', 0],
    ['lists a file', 'gofumpt() { echo a.go; }', 1],
    ['cannot parse a file', 'gofumpt() { return 2; }', 1],
    ['is missing', 'gofumpt() { no-such-formatter; }', 1],
  ])('has the right verdict when the formatter %s', async (_, formatter, status) => {
    const [run] = await commandsOf({ ...module, ...ci('gofumpt -l .') }, 'gofumpt');
    expect(spawnSync('sh', ['-c', `${formatter}; ${run}`]).status).toBe(status);
  });

  it('requires no formatting where CI only writes', async () => {
    expect(await commandsOf({ ...module, ...ci('gofmt -w .') }, 'gofmt')).toEqual([]);
  });

  it.each([
    ['go mod tidy && git diff --exit-code', ['go mod tidy -diff']],
    ['go mod tidy', []],
    ['go fix -diff ./...', ['go fix -diff ./...']],
    ['go run honnef.co/go/tools/cmd/staticcheck ./...', ['go run honnef.co/go/tools/cmd/staticcheck ./...']],
    ['go run a.io/checks@v1 ./...', []],
  ])('takes from `%s` %j', async (step, runs) => {
    const all = await commandsOf({ ...module, ...ci(step) }, 'go ');
    expect(all.filter((run) => !/^go (?:vet|build|test)/.test(run))).toEqual(runs);
  });
});

it.each([
  ['stylua lua', ['stylua lua --check']],
  ['terraform fmt -check -recursive', ['terraform fmt -check -recursive']],
  ['buf format -w', ['buf format --exit-code']],
  ['find . -name "*.sh" -exec shellcheck {} +', ['find . -name "*.sh" -exec shellcheck {} +']],
  ['find . -name "*.sh" -exec rm {} +', []],
  [{ uses: 'crate-ci/typos@v1' }, ['typos']],
])('takes a checker of no ecosystem so that it only reports: %j', async (step, runs) => {
  expect((await runsOf(ci(step))).runs).toEqual(runs);
});
