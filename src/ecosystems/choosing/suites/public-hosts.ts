/** What shows that a test reaches a public host, though no HTTP client of its own is given the address. */

/** Services that exist to be called by tests. */
const echoService =
  /\/\/(?:[\w-]+\.)*(?:jsonplaceholder\.typicode\.com|httpbin\.org|postman-echo\.com|badssl\.com|reqres\.in)\b/;
/** The address of a file to download, as the value of a variable or of a named argument. */
const download = /\b(?:url|path|repo|base) ?= ?["']https:\/\/(?:raw|gist)\.githubusercontent\.com\/[\w/.-]+["']/;
/** A public name server, or a host with the port for TLS. */
const bareHost =
  /["'](?:8\.8\.[48]\.[48]|1\.1\.1\.1)["':]|["'](?!.*example)[\w.-]+\.(?:com?|org|net|io|ai|dev)(?::|["'], *)443\b/;
const opensConnection =
  /\b(?:Ping[A-Z]\w*|[pP]ing|(?:net|tls)\.(?:Dial\w*|connect)|create_connection|wrap_socket|TcpStream::connect)\(/;
/** The broadcast address of a home or office network, in code that sends datagrams. */
const broadcast = /["'](?:192\.168\.\d+|255\.255\.255)\.255["':]/;
const sendsDatagram = /\b(?:\w*UDP|sendto)\(/;
const standIn = /mock|fake|stub|\bpatch\b|fixture_server/i;

/** These libraries download a model or a data set that the machine does not have yet. */
const hubLibrary = /^ *(?:from|import) (?:datasets|huggingface_hub|(?:sentence_)?transformers|modelscope)\b/m;
const loadsFromHub =
  /\b(?:load_datasets?|from_pretrained|SentenceTransformer|(?:snapshot|hf_hub)_download)\((?!["'](?:json|csv|parquet|text)["']|(?:str\()?(?:tmp|temp))/;

export const connectsToPublicHost = (code: string): boolean => opensConnection.test(code) && bareHost.test(code);

export const reachesPublicHost = (code: string): boolean =>
  connectsToPublicHost(code) ||
  (broadcast.test(code) && sendsDatagram.test(code)) ||
  ((echoService.test(code) || download.test(code) || (hubLibrary.test(code) && loadsFromHub.test(code))) &&
    !standIn.test(code));
