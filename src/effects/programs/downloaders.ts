/** HTTP clients: where they connect, what they send, and where the download goes. */
import type { Call, Programs } from '../call.ts';
import { baseName, childOf } from '../paths.ts';
import { known, nothing, unknown, type Value, withText } from '../value.ts';

const curlData = '-d --data --data-ascii --data-binary --data-urlencode --json -F --form --url-query';
const curlText = '--data-raw --form-string -A --user-agent -e --referer';
const curlAuth = '-H --header -u --user -b --cookie --oauth2-bearer';
const curlOther =
  '-X --request -o --output --output-dir -T --upload-file --url -x --proxy -m --max-time --connect-timeout --retry --retry-delay --retry-max-time -w --write-out -c --cookie-jar -D --dump-header -K --config -E --cert --key --cacert --capath --netrc-file --resolve --connect-to -r --range -C --continue-at -z --proto --proto-redir --limit-rate --max-redirs --max-filesize --unix-socket --interface -U --proxy-user --noproxy -y -Y --aws-sigv4 --stderr --trace --trace-ascii --ciphers --tls-max';

const download = (): Value => unknown([{ kind: 'download' }]);
const remoteName = ({ text }: Value): string => baseName(text.split(/[?#]/, 1)[0] ?? '') || 'index.html';

function connect(call: Call, urls: readonly Value[]): void {
  for (const { text } of urls) call.add({ kind: 'fetch', url: text });
  call.send(urls);
}

/** Sending one value from a file or the keychain in a header is normal use of a token. Sending a whole file is not. */
const withoutTokens = (value: Value): Value =>
  unknown(value.sources.filter((source) => source.kind !== 'keychain' && !(source.kind === 'file' && source.picked)));

/** `@file`, `name=@file;type=...`, `name=<file` and `name@file` stand for a file's content. */
function withFile(call: Call, value: Value): Value {
  const path = /^(?:[^=@]*=?@|[^=]*=<)"?([^;"]+)/.exec(value.text)?.[1];
  return path ? call.read([withText(value, path)], { quiet: true }) : value;
}

export const downloaders: Programs = {
  'curl curlie'(call) {
    const options = call.options(`${curlData} ${curlText} ${curlAuth} ${curlOther}`);
    const given = [...options.operands, ...options.values('--url')];
    const local = given.filter(({ text }) => text.startsWith('file://'));
    const urls = given.filter(({ text }) => !text.startsWith('file://'));
    connect(call, urls);
    call.send([
      ...options.values(curlData).map((value) => withFile(call, value)),
      ...options.values(curlText),
      ...options
        .values(curlAuth)
        .map((value) => (value.text[0] === '@' ? withFile(call, value) : withoutTokens(value))),
      call.read(
        options.values('-T --upload-file').map((path) => (path.text === '.' ? known('-') : path)),
        { quiet: true },
      ),
    ]);
    const content = local.length > 0 ? call.read(local.map(({ text }) => known(text.slice(7)))) : download();
    const folder = options.value('--output-dir')?.text;
    const named = options.has('-O --remote-name --remote-name-all') ? urls.map(remoteName) : [];
    const outputs = [...options.values('-o --output').map(({ text }) => text), ...named];
    if (outputs.length === 0 || outputs.includes('-')) return content;
    return call.write(
      outputs.map((name) => known(folder ? childOf(folder, name) : name)),
      content,
    );
  },
  'wget wget2 aria2c'(call) {
    const output = call.program === 'aria2c' ? '-o --out' : '-O --output-document';
    const options = call.options(
      `${output} -o -a -P --directory-prefix --post-data --post-file --body-data --body-file --header --method -U --user-agent -t --tries -T --timeout -w -i -e --user --password --progress -A -R -l`,
    );
    connect(call, options.operands);
    call.send([
      ...options.values('--post-data --body-data -U --user-agent'),
      ...options.values('--header').map(withoutTokens),
      call.read(options.values('--post-file --body-file'), { quiet: true }),
    ]);
    if (options.has('--spider')) return nothing;
    if (options.has(output)) return call.output(options.value(output), download());
    const folder = options.value('-P --directory-prefix')?.text ?? '.';
    return call.write(
      options.operands.map((url) => known(childOf(folder, remoteName(url)))),
      download(),
    );
  },
  'http https xh xhs fetch lwp-request GET'(call) {
    const options = call.options('-o --output -a --auth -A');
    const [url, ...items] = options.operands.filter(({ text }) => !/^[A-Z]+$/.test(text));
    connect(call, url ? [url] : []);
    call.send([
      call.stdin,
      ...items.map((item) => (/^[\w-]+:[^=]/.test(item.text) ? withoutTokens(item) : withFile(call, item))),
    ]);
    return call.output(options.value('-o --output'), download());
  },
};
