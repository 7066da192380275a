import { Random } from './random.ts';
import { TraceWriter } from './writer.ts';

const KERNELS = 'stencil reduce gemm transpose scan histogram'.split(' ');
const START_NS = 6_480_000_000_000_000;
const [QUEUE, CONTEXT, KERNEL] = ['0x2327cc0', '0x1cda560', '0x235beb0'];

function columns(...cells: readonly (readonly [text: string | number, width: number])[]): string {
  return cells.map(([text, width]) => String(text).padEnd(width)).join('');
}

/** An OpenCL trace of Radeon Compute Profiler: rounds of two arguments, a launch and a wait. */
export function writeAtp(path: string, eventCount: number): void {
  const rounds = Math.ceil(eventCount / 5);
  const random = new Random(1);
  const out = new TraceWriter(path, 'TraceFileVersion=3.2\nApplication=/opt/solver\n', '\n');
  out.event(`=====ocl API Trace Output=====\n4242\n${rounds * 4}`);
  for (let round = 0; round < rounds; round++) {
    const event = `[0x${(0x1f18780 + random.between(0, 500) * 64).toString(16)}]`;
    for (const index of [0, 1]) out.event(`CL_SUCCESS = clSetKernelArg ( ${KERNEL};${index};8;[0x1efd530] )`);
    out.event(
      `CL_SUCCESS = clEnqueueNDRangeKernel ( ${QUEUE};${KERNEL};1;NULL;[65536];[256];0;NULL;${event} )`,
    );
    out.event(`CL_SUCCESS = clWaitForEvents ( 1;${event} )`);
  }
  out.event(`=====ocl Timestamp Output=====\n4242\n${rounds * 4}`);
  let nowNs = START_NS;
  const later = (mostNs: number) => [(nowNs += random.between(100, mostNs)), 21] as const;
  const call = (type: number, name: string) => columns([type, 5], [name, 45], later(900), later(4000));
  for (let round = 0; round < rounds; round++) {
    out.event(`${call(39, 'clSetKernelArg')}\n${call(39, 'clSetKernelArg')}`);
    const launch = call(66, 'clEnqueueNDRangeKernel');
    const waitStart = later(500);
    const command = columns(
      [4592, 8],
      ['CL_COMMAND_NDRANGE_KERNEL', 40],
      later(200),
      later(900),
      later(9000),
      later(90_000),
    );
    const place = columns([0, 10], [QUEUE, 25], [1, 10], [CONTEXT, 25], ['gfx900', 30], [KERNEL, 25]);
    out.event(`${launch}${command}${place}${random.pickSkewed(KERNELS)}      {65536}     {256}`);
    out.event(columns([42, 5], ['clWaitForEvents', 45], waitStart, later(3000)));
  }
  out.close('\n');
}
