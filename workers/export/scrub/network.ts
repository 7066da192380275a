// Addresses of machines and people, and the names that tools put into their files' names and logs.
import { type Finding, found, matchesIn, textAt } from './finding.ts';
import { anyOf, isCommonWord, KNOWN_FILE, MACHINE_NAME } from './vocabulary.ts';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`;
const IPV4 = new RegExp(String.raw`(?<![a-z\d]|\w\.)${OCTET}(?:\.${OCTET}){3}(?![a-z\d]|\.\d)`, 'gi');
const VERSIONED = anyOf(
  String.raw`version \bver release build driver firmware sdk \bcu[a-z]{2,6} nccl tensorrt \btrt rocm`,
);
const VERSION_LEAD = new RegExp(
  String.raw`(?:${VERSIONED}[\s"':=/_-]{1,4}|[<>~=]=|(?:chrom(?:e|ium)|edg|safari)/)$`,
  'i',
);
const ADDRESS_LEAD = /(?:\b(?:ip|to|from|dns|peer|connect)|addr(?:ess)?|host|server|@|\/\/)\W{0,4}$/i;
const LEAD_LENGTH = 16;
/** Only routable and local ones, since `c10::add` is an address too. Then network cards, EC2's hosts and GPUs. */
const OTHER_ADDRESS = new RegExp(
  [
    String.raw`(?<![\w:])(?:[23][\da-f]{3}|f[cde][\da-f]{2})(?:(?::[\da-f]{1,4}){7}|(?::[\da-f]{1,4}){0,6}:(?::[\da-f]{1,4}){1,6})(?!\w)`,
    String.raw`(?<![\w:])[\da-f]{2}(?::[\da-f]{2}){5}(?![\w:])`,
    String.raw`\bip(?:-\d{1,3}){4}(?:\.[a-z\d-]{1,63}){0,3}?(?:\.internal)?(?![a-z\d]|(?:\.[a-z\d-]{1,63}){0,3}\.internal)`,
    String.raw`\bGPU-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`,
  ].join('|'),
  'gi',
);

/** Four numbers are a version after a word that says so, or if they are all small and nothing says otherwise. */
function isVersion(text: string, { 0: quad, index }: RegExpExecArray): boolean {
  const lead = text.slice(Math.max(index - LEAD_LENGTH, 0), index);
  if (ADDRESS_LEAD.test(lead) || textAt(text, index + quad.length, /:\d/y)) return false;
  const parts = quad.split('.').map(Number);
  return VERSION_LEAD.test(lead) || (parts[0] !== 10 && parts.every((part) => part < 32));
}

function findAddresses(text: string): Finding[] {
  const quads = matchesIn(text, IPV4).filter(
    (match) => !/^(?:127\.|0\.0\.0\.0$|255\.)/.test(match[0]) && !isVersion(text, match),
  );
  return [...quads, ...matchesIn(text, OTHER_ADDRESS)].map((match) => found('address', match));
}

const URL_START =
  /(?<![a-z\d+])([a-z][a-z\d+]{1,20}):\\?\/\\?\/(?:([^\s"'\\/]{1,512}|[\w.-]{0,64}:(?!\d+\/)[^\s"'\\@]{1,256})@)?([\w.-]{0,253})(:\d)?/dgi;
/** What follows these is no machine. */
const HOSTLESS = /^(?:file|chrome|devtools|extension|env|webpack|app|res|content|unix|ipc|inproc)$/i;
const INNER_LABELS = anyOf('corp internal intranet local localdomain lan cluster svc');
const INNER_NAME = new RegExp(String.raw`\.${INNER_LABELS}\b|^(?:corp|internal|intranet)\.`, 'i');
/** With no address around it, a dotted name is a host's only if it is not like a module's: `threading.local`. */
const BARE_HOST = new RegExp(
  String.raw`(?<![\w.-])(?=[a-z]{1,62}[\d-])[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,6}\.(?:corp(?:\.[a-z]{2,20}){0,3}|internal|intranet|local|localdomain|lan)(?![\w(]|\.\w)`,
  'gi',
);

function findInUrls(text: string): Finding[] {
  return matchesIn(text, URL_START).flatMap((match) => {
    const [, scheme, credentials, host, port] = match as (string | undefined)[];
    const isPublicSite =
      /^(?:http|ws)s?$/i.test(scheme!) && host!.includes('.') && !port && !INNER_NAME.test(host!);
    const isPrivate =
      /[a-z]/i.test(host!) && !isPublicSite && !HOSTLESS.test(scheme!) && !isCommonWord(host!);
    return [
      ...(credentials ? [found('secret', match, 2)] : []),
      ...(isPrivate ? [{ ...found('host', match, 3), isGuess: true }] : []),
    ];
  });
}

const AT =
  /(?<![\p{L}\p{N}_.+%-])([\p{L}\p{N}_][\p{L}\p{N}_.+%-]{0,63})@([a-z\d][\w-]{0,62}(?:\.[\w-]{1,63}){0,8})/dgiu;
const MAIL_DOMAIN = new RegExp(
  String.raw`\.(?:[a-z]{2}|${anyOf('com org net edu gov mil int info biz dev app cloud tech xyz email example test')}|${INNER_LABELS}|COM|ORG|NET|EDU)$`,
);
const AFTER_REMOTE_COMMAND = /(?<=\b(?:ssh|scp|sftp|rsync|[Uu]ser:) (?:-\w+ (?:\d+ )?){0,4})./y;

/** `Q@K`, `attn@v.to(x)`, `malloc@plt` and `lodash@4.17.21` are no one's address. */
function findAtSigns(text: string): Finding[] {
  return matchesIn(text, AT).flatMap((match): Finding[] => {
    const host = match[2];
    const next = text.slice(match.index + match[0].length, match.index + match[0].length + 2);
    const user = { ...found('user', match, 1), isGuess: true };
    const isCode = next.startsWith('(') || host.startsWith('self.');
    // Some countries' domains are endings of files too.
    if (isCode || (KNOWN_FILE.test(host) && !/\.(?:cc|cl|rs|sh|pt|md)$/.test(host))) return [];
    if (MAIL_DOMAIN.test(host)) return [found('email', match), user];
    const isQuad = /^\d+(?:\.\d+){3}$/.test(host);
    const isLogin =
      isQuad ||
      (/^[a-z]/i.test(host) && MACHINE_NAME.test(host) && !isCommonWord(host)) ||
      /^:[~/]/.test(next) ||
      textAt(text, match.index, AFTER_REMOTE_COMMAND);
    return isLogin ? [user, { ...found(isQuad ? 'address' : 'host', match, 2), isGuess: true }] : [];
  });
}

/** PyTorch names a trace `HOST_PID.TIME.pt.trace.json`, and NCCL starts a line with `HOST:PID:TID [GPU] NCCL`. */
const HOST_IN_NAME =
  /(?<![\w.-])([a-z][\w.-]{0,100}?)(?:_\d{1,10}(?:\.async_llm)?\.\d{1,20}\.pt\.trace|:\d{1,10}:\d{1,10} \[\d+\] NCCL)|(?<=\btfevents\.\d{1,20}\.)([\w-]{1,63})/dgi;
const USER_IN_NAME = /\b(?:torchinductor_|pytest-of-|hsperfdata_)([\w.@-]{1,64})(?=[/\\])/dg;

/** A worker may be given any name, and the ranks' names say which file is which. */
const RANK = /(?:^|[_-])(?:rank|worker|trace)[_-]?\d*$/i;

function findInToolNames(text: string): Finding[] {
  const hosts = /pt\.trace|NCCL|tfevents/.test(text) ? matchesIn(text, HOST_IN_NAME) : [];
  const names = [
    ...hosts.map((match) => found('host', match, match[1] ? 1 : 2)),
    ...matchesIn(text, USER_IN_NAME).map((match) => found('user', match, 1)),
  ];
  return names.flatMap((finding) => {
    const name = text.slice(finding.start, finding.end);
    return RANK.test(name) || isCommonWord(name) ? [] : { ...finding, isGuess: true };
  });
}

/** Before a port, or as JAX names its files. */
const MAYBE_HOST = /(?<![\w.-])[a-z][a-z\d.-]{1,100}(?=:\d{2,5}(?![\w.])|\.trace\.json|\.xplane)/gi;

/** `gpu-node-7:29500`, but not `train.py:120` or `stream:13`. */
function isMachine(name: string): boolean {
  return /\d/.test(name) && MACHINE_NAME.test(name) && !KNOWN_FILE.test(name);
}

function findBareHosts(text: string): Finding[] {
  const inner = /\.(?:corp|int|loc|lan)/i.test(text) ? matchesIn(text, BARE_HOST) : [];
  const likely = /:\d\d|\.trace|\.xplane/.test(text) ? matchesIn(text, MAYBE_HOST) : [];
  return [...inner, ...likely.filter(([name]) => isMachine(name))].map((match) => found('host', match));
}

export function findNetworkNames(text: string): Finding[] {
  return [
    ...(/\d\.\d|[:-]/.test(text) ? findAddresses(text) : []),
    ...(text.includes('/') ? findInUrls(text) : []),
    ...(text.includes('@') ? findAtSigns(text) : []),
    ...findBareHosts(text),
    ...findInToolNames(text),
  ];
}
