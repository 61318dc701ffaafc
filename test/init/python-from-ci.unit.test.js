import { describe, expect, it } from 'vitest';
import { ci, runsOf } from './detect.js';

const runs = async (files) => (await runsOf(files)).runs;

describe("a project's own script for its tests", () => {
  const script = 'from django.test.runner import DiscoverRunner\nDiscoverRunner().run_tests(["."])';
  const project = {
    'requirements.txt': 'django\npytest',
    'quicktest.py': script,
    'tests/test_a.py': 'from django.test import TestCase',
  };

  it.each([
    ['runs in CI', ci('coverage run quicktest.py'), ['python quicktest.py']],
    ['is the only way to set Django up', {}, ['python3 quicktest.py']],
    [
      'gives way to a pytest that works',
      { 'requirements.txt': 'django\npytest-django' },
      ['pytest --continue-on-collection-errors'],
    ],
    [
      'also starts a container',
      { 'quicktest.py': `import subprocess\nsubprocess.run(["docker", "run", "db"])\n${script}` },
      [],
    ],
    ['has a test that drives a browser', { 'tests/test_b.py': 'from selenium import webdriver' }, []],
  ])('%s', async (_, files, expected) => {
    expect(await runs({ ...project, ...files })).toEqual(expected);
  });
});

it("does not ask for CI's version of Python", async () => {
  expect(await runs({ 'pyproject.toml': '', ...ci('python3.11 -m flake8 shop') })).toEqual(['python3 -m flake8 shop']);
});
