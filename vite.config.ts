import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { sqliteBesideCommand } from './scripts/sqlite-beside-command.ts';

export default defineConfig({
  base: './',
  logLevel: 'warn',
  plugins: [react(), sqliteBesideCommand],
  worker: { format: 'es' },
  optimizeDeps: { exclude: ['@sqlite.org/sqlite-wasm', 'gecko-profiler-demangle'] },
  builder: {},
  environments: {
    client: { build: { outDir: 'dist/web', target: 'es2023', license: { fileName: 'licences.md' } } },
    ssr: {
      // With its libraries inside it, the package depends on nothing. scripts/prepare.js counts on that.
      resolve: { noExternal: true },
      build: {
        outDir: 'dist/cli',
        target: 'node20',
        copyPublicDir: false,
        emitAssets: true,
        license: { fileName: 'licences.md' },
        rolldownOptions: {
          input: { main: 'src/cli/main.ts', helper: 'src/cli/helper.ts' },
          output: { chunkFileNames: '[name]-[hash].js' },
        },
      },
    },
  },
});
