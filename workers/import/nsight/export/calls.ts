import type { NoticeText } from '../../../trace/notices.ts';
import * as calls from '../../cuda/calls.ts';
import { argsWriter, type ArgumentColumns, CUPTI, OPENACC_COLUMNS } from '../../cuda/tables.ts';
import { BOOKKEEPING_CLASSES } from '../classes.ts';
import { IS_GPU_LABEL, type Tables } from './tables.ts';

const REPEATED_MPI_CALL: NoticeText = {
  code: 'repeated-call',
  message: 'Rows that repeat an MPI call, for another of its requests, are shown as that one call.',
};

interface CallTable extends ArgumentColumns {
  readonly tables: readonly string[];
  readonly library: calls.Library;
  readonly nameColumn?: string;
  readonly where?: string;
}

const CALL_TABLES: readonly CallTable[] = [
  {
    tables: [`${CUPTI}RUNTIME`],
    library: calls.CUDA,
    numbers: { returnValue: 'return value', correlationId: 'correlation' },
  },
  { tables: ['OSRT_API'], library: calls.OS_RUNTIME, numbers: { returnValue: 'return value' } },
  { tables: ['PROFILER_OVERHEAD', `${CUPTI}OVERHEAD`], library: calls.OVERHEAD },
  { tables: ['CUBLAS_EVENTS'], library: calls.CUBLAS },
  { tables: ['CUDNN_EVENTS'], library: calls.CUDNN },
  { tables: ['VULKAN_API'], library: calls.VULKAN, numbers: { correlationId: 'correlation' } },
  {
    tables: ['OPENGL_API'],
    library: calls.OPENGL,
    numbers: { correlationId: 'correlation', frameId: 'frame' },
  },
  { tables: ['VULKAN_DEBUG_API'], library: calls.VULKAN_LABELS, nameColumn: 'textId' },
  {
    tables: ['KHR_DEBUG_EVENTS'],
    library: calls.OPENGL_LABELS,
    nameColumn: 'textId',
    where: `NOT ${IS_GPU_LABEL}`,
  },
  {
    tables: ['DATA', 'LAUNCH', 'OTHER'].map((kind) => `${CUPTI}OPENACC_${kind}`),
    library: calls.OPENACC,
    ...OPENACC_COLUMNS,
  },
  {
    tables: ['P2P', 'COLLECTIVES', 'START_WAIT', 'OTHER'].map((kind) => `MPI_${kind}_EVENTS`),
    library: calls.MPI,
    nameColumn: 'textId',
    numbers: {
      size: 'bytes',
      recvSize: 'bytes received',
      remoteRank: 'remote rank',
      rootRank: 'root rank',
      tag: 'tag',
    },
  },
];

function isSameCall(a: calls.Call, b: calls.Call): boolean {
  return a.thread === b.thread && a.startNs === b.startNs && a.endNs === b.endNs && a.name === b.name;
}

function readCallTable(tables: Tables, table: string, layout: CallTable, sink: calls.Calls): void {
  const { library, nameColumn = 'nameId' } = layout;
  const { builder, strings } = tables.session;
  const scan = tables.scan(table, layout.where);
  const thread = tables.threadCell(scan);
  const writeArgs = argsWriter(tables, scan, layout);
  const [start, end] = [tables.timeCell(scan, 'start'), tables.timeCell(scan, 'end')];
  const [correlation, eventClass] = [scan.cell('correlationId'), scan.cell('eventClass')];
  const name = scan.cell(nameColumn);
  const functionName = nameColumn === 'nameId' ? name : scan.cell('nameId');
  const isLabels = library === calls.OPENGL_LABELS || library === calls.VULKAN_LABELS;
  let previous: calls.Call | undefined;

  scan.forEachRow(() => {
    if (BOOKKEEPING_CLASSES.has(eventClass.number())) return;
    const startNs = start.number(0);
    const call = {
      thread: thread(),
      startNs,
      // A label with no end is a single marker.
      endNs: end.number(isLabels ? startNs : NaN),
      name: strings.name(name.isNull() ? functionName.number() : name.number()),
      correlation: correlation.number(0),
      args: writeArgs(builder.args.open()).close(),
    };
    if (library === calls.MPI && previous && isSameCall(previous, call))
      builder.notices.add(REPEATED_MPI_CALL);
    else sink.add(library, call);
    previous = call;
  });
}

export function readCalls(tables: Tables): void {
  const sink = new calls.Calls(tables.session);
  for (const layout of CALL_TABLES)
    for (const table of layout.tables) readCallTable(tables, table, layout, sink);
}
