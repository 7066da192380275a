// Files laid out as Radeon Compute Profiler writes them. Times are given from a base beyond 2^53.
export const BASE_NS = 18_000_000_000_000_001n;

const at = (ns) => String(BASE_NS + BigInt(ns)).padEnd(21);
export const stamp = (ns) => at(ns).trim();

export function section(title, threads) {
  const blocks = Object.entries(threads).flatMap(([thread, rows]) => [thread, rows.length, ...rows]);
  return [`=====${title}=====`, ...blocks, ''].join('\n');
}

export function atp(...sections) {
  const header =
    'TraceFileVersion=3.2\nApplication=/home/ada/bin/solver\nApplicationArgs=--key hunter2\nEnvVar=TOKEN=hunter2\n';
  return header + sections.join('');
}

export const timed = (name, start, end, more = '') => `66   ${name.padEnd(45)}${at(start)}${at(end)}${more}`;

export function enqueued(name, start, command, [from, to], rest, { queue = 0, device = 'gfx900' } = {}) {
  const times = from === undefined ? '0'.padEnd(21).repeat(4) : [start, start + 1, from, to].map(at).join('');
  return timed(
    name,
    start,
    start + 5,
    `4592    ${command.padEnd(40)}${times}${queue}   0xa${queue}   1   0xc0   ${device.padEnd(30)}${rest}`,
  );
}

export const launch = (kernel, start, span, options) =>
  enqueued(
    'clEnqueueNDRangeKernel',
    start,
    'CL_COMMAND_NDRANGE_KERNEL',
    span,
    `0xee   ${kernel}      {64,8}     {NULL}`,
    options,
  );

export const begin = (name, ns, group = 'Default') =>
  `clBeginPerfMarker   ${name.padEnd(50)}${at(ns)}  ${group}`;
export const end = (ns) => `clEndPerfMarker     ${at(ns)}`;
export const endEx = (ns, name, group) => `clEndPerfMarkerEx   ${at(ns)}${name.padEnd(50)}   ${group}`;
export const markers = (threads) => section('Perfmarker Output', threads);
