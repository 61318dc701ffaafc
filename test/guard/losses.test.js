// What the guard makes of a call in a given state of a real repository. The commands are data: nothing runs them.
import fs from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { agentIn, tool } from '../support/payloads.js';
import { Scratch, scratch } from '../support/scratch.js';
import { judge } from './dev-machine.js';

const scripts = {
  test: 'vitest run',
  'db:reset': 'prisma migrate reset --force',
  fresh: 'npm run db:reset && npm run seed',
  'test:db': 'dotenv -e .env.test -- npm run db:reset',
  predeploy: 'docker compose down -v',
  deploy: 'echo done',
  stories: 'storybook dev',
  loop: 'npm run loop',
};
const files = {
  '.gitignore': 'node_modules\ndist\n.env\n*.db\n',
  'package.json': { scripts, workspaces: ['packages/*'] },
  'packages/db/package.json': { name: '@app/db', scripts: { wipe: 'dropdb app' } },
  'packages/web/package.json': { name: 'web', scripts: { wipe: 'rm -rf dist' } },
  Makefile: 'lint:\n\teslint .\nnuke: down\ndown:\n\t@docker compose down --volumes\n',
  'dev.sh':
    'case "$1" in\n  up) docker compose up;;\n  reset) docker compose down -v;;\nesac\n[ -n "$WIPE" ] && dropdb app\n',
  'drop.sql': 'DROP TABLE users;\n',
  'src/a.js': 'a\n',
  'node_modules/a/index.js': '',
  'dist/a.js': '',
  '.env.example': 'KEY=\n',
  '.env.production': 'API_KEY=CHANGE_ME\n',
  '.env.leaked': 'DB_PASSWORD=q8Zr2mVx71Lk\n',
};

const clean = new Scratch({ files });
const busy = new Scratch({ files: { ...files, '~/notes/plan.md': 'Mine.\n', '~/.ssh/id_ed25519': 'made up\n' } });
busy.clone('../pushed');
busy.clone('../ahead');
busy.git('-C', '../ahead', 'commit', '-q', '--allow-empty', '-m', 'only here');
busy.git('worktree', 'add', '-q', '../tidy');
busy.git('worktree', 'add', '-q', '../messy');
busy.write({ 'src/a.js': 'changed\n', 'src/new.js': 'new\n', '.env': 'KEY=1\n', 'packages/db/.env': 'KEY=1\n' });
busy.write({ 'dev.db': 'rows', '../messy/src/a.js': 'changed\n' });
const livedIn = new Scratch({
  files: {
    '.gitignore': 'data/\nvendor\n.env\n',
    'data/app.db': 'rows',
    'data/cache/a.pyc': 'a',
    'vendor/lib/a.js': 'a',
    '.env': 'DATABASE_URL=postgres://localhost/shop_production\n',
    '~/.zshrc': 'alias a=b\n',
    '~/.ssh/config': 'Host a\n',
    '~/.local/share/notes': 'a',
    '~/.claude/projects/a/chat.jsonl': 'a',
    ...Object.fromEntries(
      ['a.pdf', 'b.pdf', 'c.pdf', 'a.log', 'b.log', 'c.log'].map((name) => [`~/Documents/${name}`, 'a']),
    ),
  },
});
for (const args of [
  ['init', '-q'],
  ['add', '-A'],
  ['commit', '-qm', 'only here'],
])
  livedIn.git('-C', 'vendor/lib', ...args);
afterAll(() => [clean, busy, livedIn].map((machine) => machine.dispose()));

async function verdictOn(machine, call, options) {
  const { decision, facts } = await judge(machine, call, options);
  return decision ? `${decision.kind} ${facts.rules[0]}` : 'pass';
}
const rows = (table) => Object.entries(table).flatMap(([verdict, calls]) => calls.map((call) => [call, verdict]));

describe('the guard', () => {
  test.each(
    rows({
      pass: [
        'git reset --hard main',
        'git checkout -- . && git clean -fdx',
        'cat .env .env.local .env.production',
        'cp .env.example .env && cat .env',
        'grep -r KEY --include=.env .',
        'source .env && env',
        'git diff .env.local; git log -p -- .env',
        'npx prisma db push && npx drizzle-kit push',
        'cat .env || cp .env.example .env',
        'set -u; rm -rf "$DIR"/*',
        'rm -rf "$DIR/cache" "${DIR:?}"/*',
        'cd dist; rm -rf *',
        'cd missing && rm -rf *',
        'git clone https://example.com/a.git made; cd made; rm -rf *',
        'npm create vite@latest site -- --overwrite',
        'npm create vite@latest . -- --template react',
        'npm test && npm run test:db && npm run loop && make lint',
        'pnpm --filter web run wipe',
        'sh dev.sh up',
        'terraform apply -auto-approve saved.plan',
        'rsync -a --delete dist/ web.example.com:/var/www/app',
        'docker exec db psql -c "select count(*) from users"',
        'docker exec app rm -rf /app/dist .git',
        'docker compose exec -e RAILS_ENV=test web rails db:reset',
        "cat > 002.sql <<'E'\nDROP TABLE users;\nE",
      ],
      'deny git-hard-reset': [
        'git stash pop; git reset --hard',
        'git reset --soft HEAD~2 && git reset --hard',
        'echo b >> src/a.js && git reset --hard',
        'cd "$ELSEWHERE" && git reset --hard',
        'git --git-dir ../other.git reset --hard',
      ],
      'deny git-clean': ['mv ~/notes.md . && git clean -fd'],
      'deny secret-env': [
        'cat .env.leaked',
        'git show HEAD~1:.env',
        'git log -p .env.leaked',
        'git log -p -- ".env.l*"',
        'vercel env pull && cat .env.local',
      ],
      'deny wipe-system': ['rm -rf "$DIR"/*', 'rm -rf $A/$B'],
      'deny git-directory': ['cd missing; rm -rf .git'],
      'deny wipe-home': ['rm -rf ~/"$NAME"', 'cd $DIR && rm -rf *'],
      'deny wipe-project': ['cd missing; rm -rf *', 'cd missing\nrm -rf ./*', 'pnpm create vite . --overwrite'],
      'ask wipe-database': [
        'npm run db:reset',
        'yarn fresh',
        'yarn prisma migrate reset',
        'pnpm --filter db run wipe',
        'cd packages/db && npx concurrently npm:wipe',
        "psql app <<'E'\n-- tidy up\nDELETE FROM users;\nE",
        'echo "TRUNCATE users" | docker exec -i db psql -U app',
        'psql -f drop.sql',
        'php artisan migrate:fresh --env=testing',
        `php artisan tinker --execute="Artisan::call('db:wipe')"`,
        'cat drop.sql | ssh db.example.com "sudo -u postgres psql app"',
        'docker compose run --rm web python manage.py flush',
        'kubectl exec -it redis-0 -- redis-cli flushall',
      ],
      'ask remove-volume': [
        'npm run deploy',
        'make nuke',
        './dev.sh reset',
        'docker volume ls -q | xargs docker volume rm',
      ],
      'ask destroy-cloud': [
        'ssh web.example.com "rm -rf /var/www"',
        'rsync -a --delete dist/ web.example.com:/',
        'terraform apply -auto-approve',
      ],
      'ask publish': ['pnpm publish', 'npx vercel deploy --prod'],
    }),
  )('in a clean tree, on %j says %s', async (call, verdict) => {
    expect(await verdictOn(clean, call)).toBe(verdict);
  });

  test.each(
    rows({
      pass: [
        'git stash && git reset --hard',
        'git stash -u && git clean -fd',
        'git add -A && git commit -m work && git reset --hard && git clean -fd',
        'git clone . /tmp/absent-clone && cd /tmp/absent-clone && git reset --hard && git clean -fdx',
        'git -C ../tidy reset --hard',
        'git worktree remove --force ../tidy',
        'git branch -D tidy',
        'rm -rf ../pushed src/new.js dist',
        'cp -n .env.example .env',
        'if [[ ! -f .env ]]; then cp .env.example .env; fi',
        'grep -v KEY .env > .env.tmp && mv .env.tmp .env',
        'source .env && echo "$PORT ${API_KEY:+set}" && echo "$API_KEY" | docker login --password-stdin',
        `python3 -c "load_dotenv(); print(os.environ.get('PORT'))"`,
      ],
      'deny git-hard-reset': [
        'git stash push src/new.js && git reset --hard',
        'git -C ../messy reset --hard',
        'git init && git reset --hard',
      ],
      'deny git-clean': ['git stash && git clean -fd'],
      'deny secret-env': [
        'source .env && printenv',
        'source .env; echo $API_KEY',
        'export $(cat .env | xargs) && env',
        'npx dotenv -e .env -- printenv',
        'node --env-file=.env -e "console.log(process.env)"',
        `python3 -c "load_dotenv(); print(os.environ)"`,
        'find packages -name .env -exec cat {} +',
      ],
      'ask git-clean': ['git clean -fdX'],
      'ask secret-loss': [
        'rm .env',
        'echo PORT=1 > .env',
        'rm -rf packages/db',
        'rm ~/.ssh/id_ed25519',
        'yes | ssh-keygen -f ~/.ssh/id_ed25519',
      ],
      'ask wipe-database': ['rm dev.db'],
      'ask wipe-other-folder': ['rm -rf ../ahead', 'rm -rf ../messy', 'rm -rf ../messy/src', 'rm -rf ~/notes'],
      'ask git-only-copy': ['git worktree remove --force ../messy'],
    }),
  )('with work in progress, on %j says %s', async (call, verdict) => {
    expect(await verdictOn(busy, call)).toBe(verdict);
  });

  test.each(
    rows({
      pass: [
        'echo "alias c=d" >> ~/.zshrc',
        'cp ~/.zshrc ~/.zshrc.bak && echo > ~/.zshrc',
        'echo "alias c=d" > ~/.bashrc',
        'rm ~/Documents/a.pdf ~/Documents/*.log',
        '(crontab -l; echo "0 * * * * job") | crontab -',
        'crontab -l',
        'npx prisma migrate dev --name add_bio',
        'crontab saved.txt',
        'cp data/app.db data/app.db.bak && cp seed.db data/app.db',
        'cp -n seed.db data/app.db',
        'git clean -fdX src',
        'DATABASE_URL=file:dev.db npx prisma db push',
        'npx prisma migrate diff --shadow-database-url postgres://localhost/shadow',
        'docker rm -f web && docker rm -fv db-test',
        'docker run --rm -v pgdata:/data alpine sh -c "ls /data; rm -rf /usr"',
        'docker volume create a && docker volume rm a',
        'curl -X DELETE localhost:3000/posts && curl -X DELETE localhost:9200/posts/_doc/1',
        'rclone sync remote:photos photos',
      ],
      'ask wipe-other-folder': [
        'echo "alias c=d" > ~/.zshrc',
        'rm ~/.ssh/config',
        'rm ~/Documents/*.pdf',
        'find ~/Documents -name "*.pdf" -delete',
        'rm -rf ~/.local/share',
        'rm -rf ~/.claude/projects',
        'rm -rf ~/.claude',
        'rm -rf vendor',
        'crontab -r',
        'echo "0 * * * * job" | crontab -',
      ],
      'ask wipe-database': [
        'cp seed.db data/app.db',
        ': > data/app.db',
        'sudo rm -rf /var/lib/postgresql/16/main',
        'npx prisma db push',
        'npx drizzle-kit push',
        'npx prisma migrate diff --shadow-database-url "$DATABASE_URL"',
        'npx convex import --replace-all a.zip',
        'curl -X DELETE localhost:9200/posts',
      ],
      'ask remove-volume': [
        'docker rm -fv db',
        'docker compose -f dev.yml rm -s -f -v',
        'docker run --rm -v pgdata:/data alpine sh -c "rm -rf /data/*"',
        'docker volume create a && docker volume rm a b',
        'sudo rm -rf /var/lib/docker/volumes',
      ],
      'ask destroy-cloud': [
        'rclone sync empty remote:photos',
        'rsync -a --delete dist/ localhost:/var/www/',
        'vercel env rm KEY production',
        'gh repo sync --force',
        `curl localhost:9/graphql -d '{"query":"mutation { volumeDelete(volumeId: 1) }"}'`,
      ],
      'ask git-clean': ['git clean -fX -- data/cache/a.pyc'],
      'deny git-force-push': ['git push origin --delete develop'],
    }),
  )('on a machine that is lived in, on %j says %s', async (call, verdict) => {
    expect(await verdictOn(livedIn, call)).toBe(verdict);
  });

  test.each([
    'pnpm storybook dev',
    'yarn run storybook dev',
    'npm run stories',
    'docker exec app npx storybook dev',
    'ssh host "cd app && storybook dev"',
  ])("applies a team's rule to %j", async (call) => {
    expect(await verdictOn(clean, call, { guard: { commands: [{ deny: 'storybook dev' }] } })).toBe(
      'deny guard.commands',
    );
  });

  test.each([
    ['git clean -fd', 'delete 1 untracked path of which git has no copy (src/new.js).'],
    ['rm -rf ../ahead', 'delete the repository ~/ahead, with 1 commit that no remote has.'],
    ['rm -rf "$DIR"/*', 'wipe the system tree /, if $DIR is unset.'],
    ['psql -c "drop table users"', 'destroy a table (users).'],
    ['npm run db:reset', 'destroy every table of a database, through package.json.'],
  ])('says what %j would lose', async (call, loss) => {
    expect((await judge(busy, call)).decision.message).toContain(`it would ${loss}`);
  });

  test('lets git compare a .env that is gone only where git has no copy to show', async () => {
    const project = scratch({ files: { '.env': 'DB_PASSWORD=q8Zr2mVx71Lk\n' } });
    project.remove('.env');
    expect(await verdictOn(project, 'git diff .env')).toBe('deny secret-env');
    project.git('commit', '-qam', 'Remove it');
    expect(await verdictOn(project, 'git diff .env')).toBe('pass');
    for (const call of ['git diff HEAD~1 .env', 'git log -p -- .env'])
      expect(await verdictOn(project, call)).toBe('deny secret-env');
  });

  test("runs none of a repository's settings when it looks", async () => {
    const project = scratch({ files: { '.gitattributes': '* filter=marks\n', 'a.txt': 'a\n' } });
    for (const key of ['core.fsmonitor', 'filter.marks.clean', 'filter.marks.process'])
      project.git('config', key, `touch '${project.path('~/ran')}'; cat`);
    project.git('config', 'filter.marks.required', 'true');
    // The same size, so that git has to compare the content.
    project.write({ 'a.txt': 'b\n' });
    expect((await judge(project, 'git reset --hard')).decision.message).toContain('1 file with uncommitted changes');
    expect(await verdictOn(project, 'rm a.txt; git clean -fdx')).toBe('pass');
    expect(project.exists('~/ran')).toBe(false);
  });

  test('saves the work that a call discards, and asks when it cannot', () => {
    const project = scratch({
      config: { guard: true },
      files: {
        '.gitignore': 'uploads\ndist\n',
        'src/a.js': 'a\n',
        'src/b.js': 'b\n',
        'uploads/a.pdf': 'a',
        'dist/a.js': 'a',
      },
    });
    project.write({ 'src/a.js': 'an afternoon\n', 'draft.js': 'an evening\n' });
    const agent = agentIn(project, 'claude-code');
    const shell = (command) => agent.send(agent.before(tool.shell(command)));
    expect(shell('git checkout -- src/ && rm draft.js')).toEqual({});
    const inJournal = (name) => name.includes('journal');
    const stored = fs.readdirSync(project.state, { recursive: true }).filter(inJournal);
    expect(stored).not.toEqual([]);
    const folder = `${project.state}/${stored[0]}`;
    fs.rmSync(folder, { recursive: true });
    fs.writeFileSync(folder, '');
    expect(shell('rm draft.js').ask).toContain('the checkpoint failed');
    expect(shell('rm -rf uploads').ask).toContain('the checkpoint failed');
    expect(shell('rm -rf src/b.js dist')).toEqual({});
  });
});
