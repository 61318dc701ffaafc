// A gated project with installed hooks, in which chats make real tool calls and a person types between them.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { gated } from './gated.js';
import { agentIn, tool } from './payloads.js';

export const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** `extra` gives more config keys, from the same kit as in `gated`. */
export function sharedProject({ host = 'claude-code', extra = () => ({}), files } = {}) {
  const project = gated((kit) => ({ checks: { lint: kit.lint() }, ...extra(kit) }), { host, files, commit: false });
  const installed = project.run(['install', host]);
  if (installed.status !== 0) throw new Error(installed.stdout + installed.stderr);
  project.commit();
  const sh = (command, cwd = project.root) => execSync(command, { cwd, env: project.env, stdio: 'pipe' }).toString();
  let calls = 0;

  /** `where` holds overrides for each payload, such as `cwd` or `within`. It may be changed later. */
  function chat(conversation = 'chat-1', where = {}) {
    const agent = agentIn(project, host, { conversation });
    const send = (sample) => agent.send(sample, { cwd: where.cwd });
    const placed = (file) => path.resolve(where.cwd ?? project.root, file);
    const call = (what, act) => {
      const overrides = { ...where, call: `call-${conversation}-${++calls}` };
      const { deny } = send(agent.before(what, overrides));
      if (deny) throw new Error(deny);
      act();
      if (what.path) send(agent.fileEdited(what.path, overrides));
      return send(agent.after(what, overrides));
    };
    let loopCount = 0;
    return {
      where,
      agent,
      send,
      ask(text, overrides) {
        loopCount = 0;
        return send(agent.prompt(text, { ...where, ...overrides }));
      },
      write: (file, text) => call(tool.write(placed(file), text), () => project.write({ [placed(file)]: text })),
      replace: (file, before, after) =>
        call(tool.edit(placed(file), before, after), () =>
          fs.writeFileSync(placed(file), fs.readFileSync(placed(file), 'utf8').replace(before, after)),
        ),
      shell: (command) => call(tool.shell(command), () => sh(command, where.cwd)),
      stop({ reply = 'Done.', ...overrides } = {}) {
        const outcome = agent.finish(reply, { loopCount, ...where, ...overrides }, { cwd: where.cwd });
        loopCount = outcome.followUp ? loopCount + 1 : 0;
        return outcome;
      },
    };
  }

  return Object.assign(project, {
    chat,
    sh,
    /** The person saves these files, later than the second that a hook of their own would have after a call. */
    types(written) {
      pause(1100);
      project.write(written);
      pause(50);
    },
  });
}
