import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import {
  atp,
  BASE_NS,
  begin,
  end,
  endEx,
  enqueued,
  launch,
  markers,
  section,
  stamp,
  timed,
} from '../support/amd.js';
import { zip } from '../support/archives.js';
import { arrowsOf, byName, dump, noticesOf, open, openNamed, rangesOf } from '../support/open.js';
import { gpuOf } from '../support/stats.js';

const LAUNCH_TEXT = 'CL_SUCCESS = clEnqueueNDRangeKernel ( 0xa0;0xee;2;NULL;[64,8];NULL;0;NULL;NULL )';
const OPENCL = atp(
  section('CodeXL ocl API Trace Output', {
    7: [
      'CL_SUCCESS = clBuildProgram ( 0x1;1;[0x2];"-D A=1;B";NULL;NULL )',
      LAUNCH_TEXT,
      'CL_SUCCESS = clEnqueueReadBuffer ( 0xa0;0x3;CL_TRUE;0;4096;0x4;0;NULL;NULL )',
      'CL_SUCCESS = clOddExt ( a&nbsp;&amp;&nbsp;b;{1;2};18446744073709551615 /*31 consecutive calls*/ )',
    ],
  }),
  section('CodeXL ocl Timestamp Output', {
    7: [
      timed('clBuildProgram', 0, 9),
      launch('blur', 10, [21, 50]),
      enqueued('clEnqueueReadBuffer', 60, 'CL_COMMAND_READ_BUFFER', [63, 70], '4096'),
      timed('clOddExt', 80, 81),
    ],
  }),
);
const MARKERS = markers({ 7: [begin('step&nbsp;1', 9, 'Solver'), end(20)] });
const OCCUPANCY =
  '# Application=x\nThread ID,Kernel Name,Device Name,Number of VGPR used,Kernel occupancy\n7,blur,gfx900,24,62.5\n';
const timesOnly = (...rows) => atp(section('ocl Timestamp Output', { 7: rows }));

describe('OpenCL', () => {
  test('calls, kernels and transfers keep every nanosecond, and are linked', async () => {
    const trace = await open(OPENCL);
    expect(trace.originNs).toBe(BASE_NS);
    expect(byName(trace)).toMatchObject({
      clEnqueueNDRangeKernel: { kind: 'api', startNs: 10, durNs: 5, path: 'solver > Thread 7 > OpenCL API' },
      blur: {
        kind: 'kernel',
        startNs: 21,
        durNs: 29,
        path: 'solver > GPU 0 > Queue 0',
        args: { 'global size': '[64, 8]', 'ns since queued': '11' },
      },
      CL_COMMAND_READ_BUFFER: { kind: 'memcpy', durNs: 7, args: { bytes: '4096' } },
    });
    expect(arrowsOf(trace)).toEqual([
      ['clEnqueueNDRangeKernel', 'blur'],
      ['clEnqueueReadBuffer', 'CL_COMMAND_READ_BUFFER'],
    ]);
    expect(trace.notices).toEqual([]);
    expect(JSON.stringify([trace.tracks, rangesOf(trace)])).not.toContain('hunter2');
  });

  test('arguments split at semicolons outside quotes, brackets and escapes', async () => {
    const { clBuildProgram, clOddExt } = byName(await open(OPENCL));
    expect(clBuildProgram.args).toMatchObject({ options: '"-D A=1;B"', result: 'CL_SUCCESS' });
    expect(clOddExt.args).toEqual({
      'argument 1': 'a & b',
      'argument 2': '{1;2}',
      'argument 3': '18446744073709551615',
      result: 'CL_SUCCESS',
      'consecutive calls': '31',
    });
  });

  test('call sites become source locations', async () => {
    const sites = section('ocl Stack Trace Output', {
      7: [
        'clBuildProgram\tbuild&nbsp;all\t12\t/src/my&nbsp;app.c',
        'clEnqueueNDRangeKernel\t0x40+0x1c',
        'clEnqueueReadBuffer',
        'clOddExt',
      ],
    });
    const ranges = byName(await open(OPENCL + sites));
    expect(ranges.clBuildProgram.location).toEqual({
      function: 'build all',
      line: '12',
      file: '/src/my app.c',
    });
    expect(ranges.clEnqueueNDRangeKernel.location).toEqual({ function: '0x40+0x1c' });
  });

  test('a failed enqueue launches nothing, and placeholders for device times are counted', async () => {
    const trace = await open(timesOnly(timed('clEnqueueNDRangeKernel', 0, 1), launch('blur', 5, [])));
    expect(rangesOf(trace).map(({ kind }) => kind)).toEqual(['api', 'api']);
    expect(noticesOf(trace)).toEqual({ 'no-gpu-time': 1, 'no-gpu-work': 2 });
  });

  test('two GPUs of one model are told apart by their handles', async () => {
    const create = (queue) => `0xa${queue} = clCreateCommandQueue ( 0xc0;0xd${queue};0;NULL )`;
    const trace = await open(
      atp(
        section('ocl API Trace Output', { 7: [create(0), create(1), LAUNCH_TEXT, LAUNCH_TEXT] }),
        section('ocl Timestamp Output', {
          7: [
            timed('clCreateCommandQueue', 0, 1),
            timed('clCreateCommandQueue', 2, 3),
            launch('a', 4, [9, 20]),
            launch('b', 10, [15, 20], { queue: 1 }),
          ],
        }),
      ),
    );
    expect(gpuOf(trace).devices.map(({ label, busyNs }) => [label, busyNs])).toEqual([
      ['GPU 0', 11],
      ['GPU 1', 5],
    ]);
  });

  test.each([
    ['', undefined],
    ['Vega_10_XT_[Radeon_RX_Vega_64]', 'Vega 10 XT [Radeon RX Vega 64]'],
  ])('the device name "%s" moves no column', async (device, detail) => {
    const copy = enqueued('clEnqueueReadBuffer', 60, 'CL_COMMAND_READ_BUFFER', [63, 70], '4096', { device });
    const trace = await open(timesOnly(launch('blur', 0, [5, 9], { device }), copy));
    expect(byName(trace)).toMatchObject({
      blur: { durNs: 4 },
      CL_COMMAND_READ_BUFFER: { args: { bytes: '4096' } },
    });
    expect(trace.tracks.filter(({ role }) => role === 'device').map((track) => track.detail)).toEqual([
      detail,
    ]);
  });

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['a byte order mark and blank lines', (text) => `\ufeff${text.replaceAll('\n', '\n\n')}`],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    [
      "version 2's titles",
      (text) => text.replace('CodeXL ocl API', 'AMD APP Profiler').replace('CodeXL ocl', 'AMD APP Profiler'),
    ],
  ])('%s changes nothing', async (_, change) => {
    expect(dump(await open(change(OPENCL), { chunkBytes: 7 }))).toEqual(dump(await open(OPENCL)));
  });

  test('cut anywhere in its rows, it opens with a notice and no wrong time', async () => {
    const whole = rangesOf(await open(OPENCL)).map(({ kind, startNs, durNs }) => [kind, startNs, durNs]);
    for (let length = OPENCL.indexOf('CL_SUCCESS'); length < OPENCL.trimEnd().length; length++) {
      const trace = await open(OPENCL.slice(0, length));
      expect(trace.notices.length).toBeGreaterThan(0);
      for (const { kind, startNs, durNs } of rangesOf(trace))
        expect(whole).toContainEqual([kind, startNs, durNs]);
    }
  });

  test('a later version is refused by name, and an unknown section is counted', async () => {
    await expect(open('TraceFileVersion=4.0\n')).rejects.toThrow(/version 4/);
    expect((await open(OPENCL + section('New Output', { 7: ['a', 'b'] }))).notices).toMatchObject([
      { code: 'unread-data', count: 2 },
    ]);
  });
});

describe('HSA', () => {
  const LONG_NAME = 'hsa_amd_profiling_convert_tick_to_system_domain';
  const packets = (...rows) => ['=====hsa Kernel Timestamp Output=====', rows.length, ...rows, ''].join('\n');

  test('calls, copies and packets', async () => {
    const trace = await open(
      atp(
        section('hsa API Trace Output', {
          3: [
            'hsa_signal_store_relaxed ( signal={5};value=1 )',
            'HSA_STATUS_SUCCESS = hsa_amd_memory_async_copy ( dst=0x1;dst_agent={handle=22,name=gfx900};src=0x2;src_agent={handle=11,name=Intel(R) Core(TM) i7 CPU};size=512 )',
            `HSA_STATUS_SUCCESS = ${LONG_NAME} (  )`,
          ],
        }),
        section('hsa Timestamp Output', {
          3: [
            timed('hsa_signal_store_relaxed', 0, 2),
            timed('hsa_amd_memory_async_copy', 3, 4, `${stamp(6)}  ${stamp(9)}`),
            timed(LONG_NAME, 10, 12),
          ],
        }),
        packets(
          `add<int,&nbsp;4>   0x90   ${stamp(20)}   ${stamp(27)}   gfx900   {22}   1   0   HSA_PACKET_TYPE_KERNEL_DISPATCH   4   {2,1,256,1,1,0,1024,2,1,16,32,144,0x1,0,{7}}`,
          'gfx900   {22}   1   0   HSA_PACKET_TYPE_BARRIER_AND   5   {3,0,0}',
        ),
      ),
    );
    expect(byName(trace)).toMatchObject({
      hsa_signal_store_relaxed: { args: { signal: '{5}', value: '1' }, path: 'solver > Thread 3 > HSA API' },
      [LONG_NAME]: { startNs: 10, durNs: 2 },
      'Memcpy HtoD': { kind: 'memcpy', durNs: 3, path: 'solver > GPU 0 > Copies', args: { size: '512' } },
      'add<int, 4>': {
        kind: 'kernel',
        durNs: 7,
        path: 'solver > GPU 0 > Queue 1',
        args: { 'global size': '[1024, 2, 1]', 'local size': '[256, 1, 1]', 'group segment bytes': '32' },
      },
    });
    expect(arrowsOf(trace)).toEqual([['hsa_amd_memory_async_copy', 'Memcpy HtoD']]);
    expect(noticesOf(trace)).toEqual({ 'unread-data': 1 });
  });

  test("older files' short rows", async () => {
    const trace = await open(atp(packets(`k   0x90   ${stamp(0)}   ${stamp(7)}   Carrizo   0x55   0x66`)));
    expect(rangesOf(trace)).toMatchObject([{ name: 'k', durNs: 7, path: 'solver > GPU 0 > Queue 0x66' }]);
  });
});

describe('markers', () => {
  const summary = (trace) =>
    rangesOf(trace).map(({ name, path, startNs, durNs }) => [name, path.split(' > ').at(-1), startNs, durNs]);

  test('one stack serves all groups, and EndEx gives the name and the group', async () => {
    const rows = [
      begin('outer', 0, 'Old style'),
      begin('draft', 1),
      begin('', 2),
      end(3),
      endEx(5, 'final  name 2', 'My group'),
      end(9),
    ];
    const trace = await open(markers({ 7: rows }));
    expect(summary(trace)).toEqual([
      ['', 'Markers', 2, 1],
      ['final  name 2', 'My group', 1, 4],
      ['outer', 'Old style', 0, 9],
    ]);
    expect(trace.tracks.flatMap(({ domain }) => domain ?? [])).toEqual(['', 'My group', 'Old style']);
    expect(trace.notices).toEqual([]);
  });

  test('a name may be a number or hold a line end, and a marker may never end', async () => {
    const trace = await open(
      markers({ 7: [begin('42', 0), 'clBeginPerfMarker   two', `lines   ${stamp(1)}   Default`, end(4)] }),
    );
    expect(summary(trace)).toEqual([
      ['42', 'Markers', 0, 4],
      ['two\nlines', 'Markers', 1, 3],
    ]);
    expect(noticesOf(trace)).toEqual({ 'unfinished-range': 1 });
  });

  test('they own the kernels launched inside them', async () => {
    expect(gpuOf(await open(OPENCL + MARKERS)).projection).toMatchObject([
      { domain: 'Solver', name: 'step 1', count: 1, totalNs: 29 },
    ]);
  });
});

describe('companion files', () => {
  const FILES = [
    ['run.occupancy', OCCUPANCY],
    ['run.amdtperfmarker.gz', gzipSync(MARKERS)],
    ['run.atp', OPENCL],
  ];

  test.each([
    ['chosen in any order', () => FILES],
    ['chosen under other names', () => FILES.map(([, content], i) => [`file${i}`, content])],
    ['in a folder', () => FILES.map(([name, content]) => [`/out/${String(name)}`, content])],
    ['in an archive', async () => [['out.zip', await zip(Object.fromEntries(FILES))]]],
  ])('%s, they make one capture', async (_, make) => {
    const trace = await openNamed(await make());
    expect(trace.tracks.filter(({ role }) => role === 'file')).toEqual([]);
    expect(byName(trace)).toMatchObject({
      'step 1': { startNs: 9, path: 'solver > Thread 7 > Solver' },
      blur: {
        args: {
          'Kernel occupancy (%)': '62.5',
          'Number of VGPR used': '24',
          'Device Name': 'gfx900',
          'global size': '[64, 8]',
        },
      },
    });
    expect(trace.notices).toEqual([]);
  });

  test('each joins the trace in its own folder, and one of another name is passed over', async () => {
    const trace = await openNamed([
      ['/r/a/run.atp', OPENCL],
      ['/r/b/run.atp', OPENCL],
      ['/r/b/run.clperfmarker', MARKERS],
      ['/r/b/other.occupancy', OCCUPANCY],
    ]);
    expect(byName(trace)['step 1'].path).toBe('b/run.atp > solver > Thread 7 > Solver');
    expect(trace.notices).toMatchObject([
      { message: expect.stringMatching(/other\.occupancy.*together with the \.atp/) },
    ]);
  });

  test('markers both inside and beside are shown once', async () => {
    const trace = await openNamed([
      ['a.atp', OPENCL + MARKERS],
      ['a.amdtperfmarker', MARKERS],
    ]);
    expect(rangesOf(trace).filter(({ name }) => name === 'step 1')).toHaveLength(1);
    expect(noticesOf(trace)).toEqual({ 'repeated-markers': 2 });
  });

  test('rows of occupancy may have another separator than their header, or match no kernel', async () => {
    const occupancy = `${OCCUPANCY.replace('7,blur,gfx900,24,62.5', '7;blur;gfx900;24;62,5')}8;blur;gfx900;1;1\n`;
    const trace = await openNamed([
      ['a.atp', OPENCL],
      ['a.occupancy', occupancy],
    ]);
    expect(byName(trace).blur.args['Kernel occupancy (%)']).toBe('62.5');
    expect(noticesOf(trace)).toEqual({ 'unmatched-occupancy': 1 });
  });

  test('occupancy alone says what it needs', async () => {
    await expect(open(OCCUPANCY)).rejects.toThrow(/together with the \.atp/);
  });
});

test('a damaged first title does not lose its section silently', async () => {
  expect(noticesOf(await open(OPENCL.replace('Output=====', 'Output====x')))).toEqual({ 'damaged-row': 1 });
});
