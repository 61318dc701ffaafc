import { describe, expect, it } from 'vitest';
import { readCi } from '../../src/ecosystems/ci-commands.ts';
import { projectFiles } from '../../src/ecosystems/project-files.ts';
import { scratch } from '../support/scratch.js';
import { ci } from './detect.js';

const file = (name) => (pipeline) => ({ [name]: JSON.stringify(pipeline) });
const [gitlab, circle] = [file('.gitlab-ci.yml'), file('.circleci/config.yml')];
const [travis, azure] = [file('.travis.yml'), file('azure-pipelines.yml')];
const [bitbucket, drone] = [file('bitbucket-pipelines.yml'), file('.drone.yml')];
const unit = { script: ['pytest'] };
const steps = ['checkout', { run: 'pytest' }];
const docker = [{ image: 'python' }];

async function testLineIn(files) {
  const { ci: lines } = await readCi(projectFiles(scratch({ files, git: false }).root, {}));
  return lines.find(({ text }) => text === 'pytest');
}

describe('a job outside GitHub', () => {
  it.each([
    ['by itself', gitlab({ image: 'python', unit })],
    ['beside a job with a server', gitlab({ unit, other: { services: ['postgres'], script: ['rspec'] } })],
    ['with a plain template', gitlab({ '.base': { image: 'python' }, unit: { ...unit, extends: '.base' } })],
    ['with one image', circle({ jobs: { unit: { docker, steps } }, workflows: { all: { jobs: ['unit'] } } })],
    ["with a toolchain's orb", circle({ jobs: { unit: { executor: 'python/default', steps } } })],
    ['on Travis', travis({ language: 'python', ...unit })],
    ['on Azure', azure({ pool: { vmImage: 'ubuntu' }, steps: [{ task: 'UsePythonVersion@0' }, { bash: 'pytest' }] })],
    ['on Bitbucket', bitbucket({ pipelines: { default: [{ step: unit }] } })],
    ['on Drone', drone({ steps: [{ image: 'python', commands: ['pytest'] }] })],
  ])('is bare %s', async (_, files) => {
    expect(await testLineIn(files)).toMatchObject({ isBare: true, hasServer: false, hasDatabase: false });
  });

  const withServer = { services: ['postgres'] };
  it.each([
    ['a service', gitlab({ unit: { ...unit, ...withServer } })],
    ['a service for all jobs', gitlab({ default: withServer, unit })],
    ["a template's service", gitlab({ '.db': withServer, unit: { ...unit, extends: ['.db'] } })],
    ['a service where its template is used', gitlab({ '.base': unit, unit: { extends: '.base', ...withServer } })],
    ['a template from elsewhere', gitlab({ unit: { ...unit, extends: '.far' } })],
    [
      'a service in an included file',
      { ...gitlab({ include: 'a.yml', unit }), ...file('a.yml')({ default: withServer }) },
    ],
    ['a server that it starts', gitlab({ unit: { ...unit, before_script: ['docker compose up -d'] } })],
    ['a browser', gitlab({ image: 'cypress/base', unit })],
    ['a machine of its own', gitlab({ unit: { ...unit, tags: ['office'] } })],
    ['a key that the code may get', { ...gitlab({ unit }), 'app.py': 'key = os.environ["SHOP_API_KEY"]' }],
    ["GitHub's workflows beside it", { ...gitlab({ unit }), ...ci('ruff check') }],
    ['a second image', circle({ jobs: { unit: { docker: [...docker, { image: 'cache' }], steps } } })],
    [
      'a second image around its command',
      circle({
        executors: { both: { docker: [...docker, { image: 'cache' }] } },
        commands: { test: { steps } },
        jobs: { unit: { executor: 'both', steps: ['test'] } },
      }),
    ],
    [
      'a context',
      circle({ jobs: { unit: { docker, steps } }, workflows: { all: { jobs: [{ unit: { context: 'shop' } }] } } }),
    ],
    ['an unknown orb', circle({ jobs: { unit: { docker, steps: ['cloud/setup', ...steps] } } })],
    ['an encrypted value', travis({ env: [{ secure: 'abc' }], ...unit })],
    ['a secret', drone({ steps: [{ commands: ['pytest'], environment: { A: { from_secret: 'a' } } }] })],
  ])('is not known to be bare with %s', async (_, files) => {
    expect((await testLineIn(files)).isBare).toBeUndefined();
  });

  it('has the variables of its pipeline and its own', async () => {
    const files = gitlab({ variables: { TZ: 'UTC' }, unit: { ...unit, variables: { MODE: 'quick' } } });
    expect((await testLineIn(files)).variables).toEqual({ TZ: 'UTC', MODE: 'quick' });
  });
});
