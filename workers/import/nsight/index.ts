import { hasMark } from '../../bytes/text.ts';
import type { Database } from '../database.ts';
import type { Format } from '../format.ts';

export const nsightReport: Format = {
  sniff: (head) => hasMark(head, 'NVIDIA Tegra Profiler Report '),
  needsItsEnd: true,
  read: async (input, builder) => (await import('./report/read.ts')).readReport(input, builder),
};

export const nsightExport: Database = {
  table: 'StringIds',
  read: async (file, builder) => (await import('./export/read.ts')).readExport(file, builder),
};
