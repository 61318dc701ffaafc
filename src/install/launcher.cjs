/* oxlint-disable unicorn/no-abusive-eslint-disable */
/* eslint-disable */ /* eslint unicorn/no-abusive-eslint-disable: 0, capitalized-comments: 0, no-var: 2 */
/* eslint eslint-comments/no-unlimited-disable: 0, eslint-comments/disable-enable-pair: 0 */
/* eslint @eslint-community/eslint-comments/no-unlimited-disable: 0, @eslint-community/eslint-comments/disable-enable-pair: 0 */
// cspell:disable
// deno-lint-ignore-file
// deno-fmt-ignore-file
// @ts-nocheck
// biome-ignore-all lint: written by `turngate install`
// Starts turngate: the copy beside this file, or else the installed package. Commit it, and do not edit it.
// prettier-ignore
// biome-ignore format: written by `turngate install`
{
  // An old Node must get as far as saying that it is too old, so this file is ES2015 and uses no `node:` prefix.
  var fs = require('fs');
  const path = require('path');
  const args = process.argv.slice(2);

  const installedAbove = (folder) => {
    const entry = path.join(folder, 'node_modules/turngate/dist/turngate.cjs');
    return fs.existsSync(entry) ? entry : folder !== path.dirname(folder) && installedAbove(path.dirname(folder));
  };

  // A new worktree has no node_modules yet, but its main checkout has.
  const inMainCheckout = (root, top = root) => {
    const link = path.join(top, '.git');
    if (!fs.existsSync(link)) return top !== path.dirname(top) && inMainCheckout(root, path.dirname(top));
    const main = fs.statSync(link).isFile() && /^gitdir: (.+)[\\/]\.git[\\/]worktrees[\\/]/.exec(fs.readFileSync(link, 'utf8'));
    return main && installedAbove(path.resolve(top, main[1], path.relative(top, root)));
  };

  const isFirstNotice = (conversation) => {
    const name = require('crypto').createHash('sha256').update([__dirname, args[1], conversation].join()).digest('hex');
    try {
      fs.writeFileSync(path.join(require('os').tmpdir(), `turngate-told-${name.slice(0, 32)}`), '', { flag: 'wx' });
      return true;
    } catch (error) {
      return error.code !== 'EEXIST';
    }
  };

  const hostAnswers = () => [
    /* one row for each host */
  ];

  const callerOf = (payload) => {
    const sent = (field) => field in payload;
    const fits = (sign) => sign.has.every(sent) && !(sign.lacks || []).some(sent) && (!sign.variable || process.env[sign.variable]) && new RegExp(sign.entryEvent || '').test(args[2]);
    const isCaller = (host) => host.signatures.some((sign) => (sign.unique || host.via.includes(args[1])) && fits(sign));
    return hostAnswers().reverse().find(isCaller) || hostAnswers().find((host) => host.id === args[1]);
  };

  // A hook that fails would make some hosts deny every tool, so this answers in turngate's place.
  const answer = (problem, payload) => {
    const host = callerOf(payload);
    if (!host) return '{}\n';
    const say = (answers, message) => {
      const found = answers.find((each) => each[0].includes(args[2]));
      return found && found[1].split('<MESSAGE>').join(JSON.stringify(message).slice(1, -1));
    };
    const denial = args.includes('--fail-closed') && say(host.denials, `${problem} Until then every tool call is denied (--fail-closed). Tell the person.`);
    if (denial) return denial;
    if (host.logs) process.stderr.write(`${problem}\n`);
    const notice = say(host.notices, problem);
    return notice && isFirstNotice(host.conversationFields.map((field) => payload[field]).find(Boolean)) ? notice : host.neutral;
  };

  const giveUp = (cause, fix) => {
    const problem = `turngate ${cause}, so its checks and guards are off. ${fix}`;
    if (args[0] !== 'hook') {
      process.stderr.write(`${problem}\n`);
      process.exit(2);
    }
    let input = '';
    const finish = (payload) => {
      process.stdin.pause();
      fs.writeSync(1, answer(problem, payload));
      process.exit(0);
    };
    setTimeout(finish, 2000, {});
    process.stdin.setEncoding('utf8').on('error', () => finish({})).on('end', () => finish({})).on('data', (chunk) => {
      input += chunk;
      let payload;
      try {
        payload = /\}\s*$/.test(chunk) && JSON.parse(input.slice(input.indexOf('{')));
      } catch (error) {}
      if (payload) finish(payload);
    });
  };

  const damaged = () => giveUp('is damaged', 'Install it again.');

  const launch = () => {
    const beside = path.join(__dirname, 'turngate.code');
    const root = path.dirname(__dirname);
    // The user's hooks fire in every folder, and must run no code that a folder brings.
    const entry = fs.existsSync(beside) ? beside : !args.includes('--user') && (installedAbove(root) || inMainCheckout(root));
    if (!entry) return giveUp('is not installed here', "Install the project's dependencies, or run `turngate install` again.");
    // This runs on every tool call, and spares the lookups that `require` would make.
    const start = require('vm').compileFunction(fs.readFileSync(entry, 'utf8'), ['exports', 'require', 'module', '__filename', '__dirname'], { filename: entry });
    start({}, require, { exports: {} }, entry, path.dirname(entry));
    // A hook ends by exiting. Only a copy that was cut short runs out of work.
    if (args[0] === 'hook' && !args.includes('--help')) process.once('beforeExit', damaged);
  };

  try {
    if (parseInt(process.versions.node, 10) >= 20) launch();
    else giveUp(`cannot run on Node ${process.versions.node}`, 'Put Node 20 or later first on PATH.');
  } catch (error) {
    damaged();
  }
}
