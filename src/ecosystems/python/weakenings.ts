import { hashSyntax, type WeakeningSigns } from '../weakenings.ts';

const toolTables = /^\[+tool\.(ruff|mypy|pytest|(?:based)?pyright|black|pylint|coverage).*(\r?\n(?!\[).*)*/gm;

export const signs: WeakeningSigns = {
  language: {
    files: /\.pyi?$/,
    syntax: hashSyntax,
    testFile: /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/,
    testCase: /\bdef (?<name>test\w*)/,
    suppression:
      /\bnoqa\b|\b(?:type|pyright|mypy|ty):\s*ignore|\bpylint:\s*(?:disable|skip-file)|pragma: no cover|\bnosec\b/,
    expectedError: { mark: /ignore/, typeTestFile: /(?:^|\/)(?:typing|type_check|typing_tests?|test_typing)[/.]/ },
    skip: /\bpytest\.(?:mark\.)?(?:skip|skipif|xfail)\b|\bunittest\.(?:skip\w*|expectedFailure)|\bself\.skipTest|(?<=@)(?:skip(?:If|Unless)?|mark\.(?:skip|skipif|xfail))\b/,
    conditionalSkip: /[\w.]*(?:skipif|skipIf|skipUnless|xfail|expectedFailure)/,
    assertion:
      /\bassert\b|\b(?:self\.)?assert\w+\(|\.assert_\w+\(|\bpytest\.(?:raises|warns|fail|deprecated_call)\(|\bself\.fail\(/,
    trivialAssertion:
      /^assert(?:True|1|([\w."]+)==\1)(?:,|$)|orTrue$|^self\.assert(?:True\(True\)|Equal\(([\w."]+),\2\))/,
    vagueAssertion: /^(?:self\.assertIsNotNone\(|assert(?=.*isnotNone$|[\w.]+$))(?<subject>.+?)(?:isnotNone|\))?$/,
  },
  settings: [
    {
      file: /^(?:pyproject\.toml|setup\.cfg|\.?(?:mypy|pytest|tox)\.ini|\.?ruff\.toml|\.flake8|\.coveragerc|\.?pylintrc|pyrightconfig\.json)$/,
      strict: /(?:^|\.)(?:strict(?:_\w+)?|disallow_\w+|warn_\w+|check_untyped_defs|no_implicit_\w+|xfail_strict)$/,
      lax: /(?:^|\.)(?:ignore_errors|ignore_missing_imports|allow_untyped_\w+)$/,
      levels: /(?:^|\.)(?:report[A-Z]\w+|typeCheckingMode)$/,
      minimums: /(?:^|\.)fail[_-]under$/,
      maximums: /(?:^|\.)(?:(?:max[_-])?line[_-]length|max[_-]complexity)$/,
      selected: /(?:^|\.)(?:(?:extend[_-])?select|enable_error_code|testpaths|mypy\.files)$/,
      ignored: /(?:^|\.)(?:(?:extend[_-])?ignore|disable|disable_error_code)$|per[_-]file[_-]ignores/,
      ignoredPaths:
        /^(?!tool\.(?!ruff|mypy|pytest|\w*pyright|black|pylint|coverage)|options)(?:.*\.)?(?:(?:extend[_-])?exclude|omit|norecursedirs)$/,
      commands: /(?:^|\.)(?:addopts|commands)$/,
    },
  ],
  manifestSettings: { file: 'pyproject.toml', read: (text) => ({ '': text?.match(toolTables)?.join().trim() }) },
  flags: {
    strict: /^--strict(?:-markers|-config)?$/,
    lax: /^--(?:exit-zero|ignore-missing-imports|no-strict-optional|no-cov|collect-only|suppress-no-test-exit-code)$/,
    minimums: /^--(?:cov-)?fail-under$/,
    maximums: /^--max-(?:line-length|complexity)$/,
    ignored: /^(?:--(?:deselect|(?:extend-)?ignore|ignore-glob|disable-error-code)|-k)$/,
  },
  checkers: /\b(?:pytest|unittest|mypy|pyright|ruff|flake8|pylint|black|tox|nox)\b/g,
  interpreters: ['python', 'python3'],
};
