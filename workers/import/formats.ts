import { amdMarkers, amdOccupancy, amdTrace } from './amd/index.ts';
import { databases } from './database.ts';
import { eventStream, eventStreamDialect } from './event-stream/index.ts';
import type { FinishedFormat, Format } from './format.ts';
import type { JsonDialect } from './json/dialect.ts';
import { nsightExport, nsightReport } from './nsight/index.ts';
import { nvperfLog, nvperfMetrics, nvperfSampler } from './nvperf/index.ts';
import { nvprof } from './nvprof/index.ts';
import { perfetto } from './perfetto/index.ts';
import { savedCapture } from './saved/index.ts';
import { exportedDialect, exportedTraceEvent } from './trace-event/exported.ts';
import { traceEvent, traceEventDialect } from './trace-event/index.ts';
import { tracy } from './tracy/index.ts';

/** The first to recognise a file reads it. */
export const FORMATS: readonly (Format | FinishedFormat)[] = [
  savedCapture,
  nsightReport,
  databases([nsightExport, nvprof]),
  tracy,
  perfetto,
  exportedTraceEvent,
  amdTrace,
  amdMarkers,
  amdOccupancy,
  eventStream,
  traceEvent,
  nvperfMetrics,
  nvperfSampler,
  nvperfLog,
];

/** The formats whose slices helper threads scan. */
export const JSON_DIALECTS: readonly JsonDialect[] = [traceEventDialect, exportedDialect, eventStreamDialect];
