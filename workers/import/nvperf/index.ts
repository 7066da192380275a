import { firstLines } from '../../bytes/lines.ts';
import type { Format } from '../format.ts';
import { METRICS_HEADER, RECORD_START, SAMPLER_HEADER } from './marks.ts';

const hasLine = (pattern: RegExp) => (head: Uint8Array) =>
  firstLines(head).some((line) => pattern.test(line));

export const nvperfMetrics: Format = {
  sniff: hasLine(METRICS_HEADER),
  read: async (input, builder) => (await import('./metrics.ts')).readMetrics(input, builder),
};

export const nvperfSampler: Format = {
  sniff: hasLine(SAMPLER_HEADER),
  mayStartLate: true,
  read: async (input, builder) => (await import('./sampler.ts')).readSampler(input, builder),
};

export const nvperfLog: Format = {
  sniff: hasLine(RECORD_START),
  mayStartLate: true,
  read: async (input, builder) => (await import('./log.ts')).readLog(input, builder),
};
