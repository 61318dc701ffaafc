// In an offline check, Maven keeps the network and starts its tests without it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { whyNotOffline } from '../../src/exec/offline.ts';
import { gated } from '../support/gated.js';

async function portOfServer() {
  const code = `const server = require('net').createServer((socket) => socket.end())
    .listen(0, '127.0.0.1', () => console.log(String(server.address().port)));`;
  const child = spawn(process.execPath, ['-e', code]);
  onTestFinished(() => child.kill());
  return Number(String((await once(child.stdout, 'data'))[0]));
}

/** Stand-ins for Maven and Java, each of which notes whether it got to a server of the machine. */
async function withMaven(run, files = {}, settings = '') {
  const project = gated(() => ({ checks: { test: { run, offline: true } } }), {
    files: { 'pom.xml': '<project/>', ...files },
  });
  const visit = `require('net').connect(${await portOfServer()}, '127.0.0.1', () => note('online')).on('error', () => note('offline')).resume();
    const note = (how) => require('fs').appendFileSync('.git/calls', process.argv[2] + ' ' + how + '\\n');`;
  const programs = {
    '~/jdk/bin/java': '#!/bin/sh\nexec node ~/visit.cjs "$@"\n',
    '~/bin/mvn': `#!/bin/sh
      ${settings}
      java=~/jdk/bin/java
      for option in $MAVEN_OPTS $MAVEN_DEBUG_OPTS; do
        case $option in -version) echo "    java.home = $HOME/jdk"; exit;; -Djvm=*) java=\${option#*=};; esac
      done
      node ~/visit.cjs "maven$MAVEN_ARGS"
      "$java" tests
      [ ! -f failure ] || { cat failure; exit 1; }`,
  };
  project.write({ ...programs, '~/visit.cjs': visit });
  for (const path of Object.keys(programs)) fs.chmodSync(project.path(path), 0o755);
  project.env.PATH = `${project.path('~/bin')}:${project.env.PATH}`;
  return project;
}

const confined = ['maven online', 'tests offline'];
const whole = ['maven--offline offline', 'tests offline'];
const wrapper = '[ -d ~/fetched ] || { node ~/visit.cjs wrapper; mkdir ~/fetched; }; exec mvn "$@"';
const parent =
  '<project><parent><groupId>com.acme</groupId><artifactId>base</artifactId><version>2</version></parent></project>';
const inOwnProcess = '<project><properties><forkCount>0</forkCount></properties></project>';
const migrating = `<project><build><plugins><plugin><artifactId>flyway-maven-plugin</artifactId><executions><execution>
  <phase>generate-sources</phase><goals><goal>migrate</goal></goals></execution></executions></plugin></plugins></build></project>`;

describe.skipIf(await whyNotOffline())('an offline check', () => {
  test.each([
    ['Maven', 'mvn test', {}, '', confined],
    ['Maven with options of its own', 'MAVEN_OPTS=-Xmx1g mvn test', {}, '', confined],
    ['the wrapper', 'sh ./mvnw test', { mvnw: wrapper }, '', ['wrapper online', ...confined]],
    ['a Maven that drops the options', 'mvn test', {}, 'unset MAVEN_OPTS MAVEN_DEBUG_OPTS', whole],
    ['a later phase', 'mvn verify', {}, '', whole],
    ['a further program', 'mvn test && node -v', {}, '', whole],
    ["tests in Maven's process", 'mvn test', { 'pom.xml': inOwnProcess }, '', whole],
    [
      'a parent that says so',
      'mvn test',
      { 'pom.xml': parent, '~/.m2/repository/com/acme/base/2/base-2.pom': inOwnProcess },
      '',
      whole,
    ],
    ['a build that migrates a database', 'mvn test', { 'pom.xml': migrating }, '', whole],
  ])('with %s keeps its tests from the servers of the machine', async (_, run, files, settings, calls) => {
    const project = await withMaven(run, files, settings);
    expect(project.run(['check']).status).toBe(0);
    expect(project.read('.git/calls').trim().split('\n')).toEqual(calls);
  });

  test("tells the person of Maven's failed download as it would without being offline", async () => {
    const project = await withMaven('mvn test');
    const failure =
      '[ERROR] Failed to execute goal: Could not transfer artifact a:b:pom:1: Unknown host repo.acme.test\n';
    project.write({ failure });
    project.commit();
    const { followUp, note } = project.turn({ 'b.txt': '' });
    expect(followUp).toBeUndefined();
    expect(note).toContain('repo.acme.test');
    expect(note).not.toContain('runs offline');
  });
});
