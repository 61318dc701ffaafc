import { execFileSync, execSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { checkout, cli, environment } from './environment.mjs';

const heading = (text) => console.log(`\n== ${text}\n`);

/** Plays Cursor's part and the agent's. Gives 1 unless the loop really went red and then green. */
export function playLoop(temporary) {
  const root = join(temporary, 'basic');
  const options = { cwd: root, env: { ...environment(temporary), XDG_CONFIG_HOME: join(temporary, 'config') } };
  cpSync(join(checkout, 'examples', 'basic'), root, {
    recursive: true,
    filter: (path) => basename(path) !== 'node_modules',
  });
  symlinkSync(join(checkout, 'node_modules'), join(root, 'node_modules'), 'junction');
  execFileSync('git', ['init', '--quiet'], { ...options, stdio: 'ignore' });

  heading('1. turngate init, in a copy of examples/basic');
  execFileSync(process.execPath, [cli, 'init', '--yes', '--host', 'cursor'], { ...options, stdio: 'inherit' });

  const { hooks } = JSON.parse(readFileSync(join(root, '.cursor', 'hooks.json'), 'utf8'));
  const fire = (event, fields) => {
    const payload = { hook_event_name: event, conversation_id: 'demo', workspace_roots: [root], ...fields };
    return execSync(hooks[event][0].command, { ...options, input: JSON.stringify(payload), encoding: 'utf8' }).trim();
  };
  const stop = (loops) => {
    console.log(`$ ${hooks.stop[0].command}`);
    return fire('stop', { status: 'completed', loop_count: loops, generation_id: `reply-${loops}` });
  };

  heading('2. The agent breaks src/cart.ts and says that it is done');
  fire('beforeSubmitPrompt', { prompt: 'Add a discount to the cart.', generation_id: 'reply-0' });
  const cart = join(root, 'src', 'cart.ts');
  const before = readFileSync(cart, 'utf8');
  const addDiscount = (...body) => {
    const added = ['export function discount(items: Item[]): number {', ...body.map((line) => `\t${line}`), '}'];
    writeFileSync(cart, `${before}\n${added.join('\n')}\n`);
    console.log(`${added.map((line) => `+ ${line}`).join('\n')}\n`);
  };
  addDiscount('debugger;', 'return (total(items) / 10).toFixed(0);');
  const red = stop(0);
  const followUp = JSON.parse(red).followup_message;
  console.log(followUp ? `\nThe follow-up that Cursor sends to the agent:\n\n${followUp.replace(/^/gm, '  | ')}` : red);

  heading('3. The agent repairs it');
  addDiscount('return Math.round(total(items) / 10);');
  const green = stop(1);
  console.log(green);

  const closed = Boolean(followUp) && green === '{}';
  console.log(closed ? '\nAll checks pass, so turngate is silent and the turn ends.' : '\nThe loop did not close.');
  return closed ? 0 : 1;
}
