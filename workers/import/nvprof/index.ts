import type { Database } from '../database.ts';

export const nvprof: Database = {
  table: 'StringTable',
  read: async (file, builder) => (await import('./read.ts')).readNvprof(file, builder),
};
