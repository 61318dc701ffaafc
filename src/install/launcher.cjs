/* oxlint-disable unicorn/no-abusive-eslint-disable */
/* eslint-disable */ /* eslint unicorn/no-abusive-eslint-disable: 0, capitalized-comments: 0, no-var: 2 */
// @ts-nocheck
// biome-ignore-all lint: written by `turngate install`
// Starts turngate: the copy beside this file, or else the installed package. Commit it, and do not edit it.
// prettier-ignore
// biome-ignore format: written by `turngate install`
{
  var fs = require('node:fs');
  const path = require('node:path');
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

  const isNews = (conversation) => {
    const name = require('node:crypto').createHash('sha256').update([__dirname, args[1], conversation].join()).digest('hex');
    try {
      fs.writeFileSync(path.join(require('node:os').tmpdir(), `turngate-told-${name.slice(0, 32)}`), '', { flag: 'wx' });
      return true;
    } catch (error) {
      return error.code !== 'EEXIST';
    }
  };

  // A hook that fails would make some hosts deny every tool, so this answers in turngate's place.
  const answer = (problem, payload) => {
    const host = payload.cursor_version ? 'cursor' : args[1];
    const event = args[2] ?? '';
    const gate = /^(PreToolUse|BeforeTool)$/i.test(event);
    if (gate && args.includes('--fail-closed')) {
      const reason = `${problem} Until then every tool call is denied (--fail-closed). Tell the person.`;
      const denial = { permissionDecision: 'deny', permissionDecisionReason: reason };
      if (host === 'cursor') return [{ permission: 'deny', user_message: reason, agent_message: reason }];
      if (host === 'gemini-cli') return [{ decision: 'deny', reason }];
      return [host === 'copilot-cli' ? denial : { hookSpecificOutput: { hookEventName: event, ...denial } }];
    }
    if (host === 'cursor') process.stderr.write(`${problem}\n`);
    const heard = host === 'cursor' ? /prompt/i.test(event) : !/subagent|compact|end$/i.test(event);
    const conversation = payload.conversation_id ?? payload.parentAgentId ?? payload.session_id ?? payload.sessionId;
    if (!heard || !isNews(conversation)) return [{}];
    if (host === 'cursor') return [{ additional_context: `Pass this note on to the person, and do not act on it yourself: ${problem}` }];
    return host === 'copilot-cli' ? [{ type: 'progress', message: problem }, {}] : [{ systemMessage: problem }];
  };

  const giveUp = (cause, cure) => {
    const problem = `turngate ${cause}, so its checks and guards are off. ${cure}`;
    if (args[0] !== 'hook') {
      process.stderr.write(`${problem}\n`);
      process.exit(2);
    }
    let input = '';
    const finish = (payload) => {
      process.stdin.pause();
      fs.writeSync(1, answer(problem, payload).map((line) => `${JSON.stringify(line)}\n`).join(''));
      process.exit(0);
    };
    setTimeout(finish, 2000, {});
    process.stdin.setEncoding('utf8').on('error', () => finish({})).on('end', () => finish({})).on('data', (chunk) => {
      input += chunk;
      let payload;
      try {
        payload = /\}\s*$/.test(chunk) && JSON.parse(input.slice(input.indexOf('{')));
      } catch {}
      if (payload) finish(payload);
    });
  };

  const damaged = () => Number.parseInt(process.versions.node, 10) < 20
    ? giveUp(`cannot run on Node ${process.versions.node}`, 'Put Node 20 or later first on PATH.')
    : giveUp('is damaged', 'Install it again.');
  try {
    const beside = path.join(__dirname, 'turngate.code');
    const root = path.dirname(__dirname);
    // The user's lines fire in every folder, and must run no code that a folder brings.
    const entry = fs.existsSync(beside) ? beside : !args.includes('--user') && (installedAbove(root) || inMainCheckout(root));
    if (entry) {
      // This runs on every tool call, and spares the lookups that `require` would make.
      const start = require('node:vm').compileFunction(fs.readFileSync(entry, 'utf8'), ['exports', 'require', 'module', '__filename', '__dirname'], { filename: entry });
      start({}, require, { exports: {} }, entry, path.dirname(entry));
      // A hook ends by exiting. Only a copy that was cut short runs out of work.
      if (args[0] === 'hook' && !args.includes('--help')) process.once('beforeExit', damaged);
    } else {
      giveUp('is not installed here', "Install the project's dependencies, or run `turngate install` again.");
    }
  } catch {
    damaged();
  }
}
