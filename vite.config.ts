import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  logLevel: 'warn',
  plugins: [react()],
  worker: { format: 'es' },
  optimizeDeps: { exclude: ['@sqlite.org/sqlite-wasm', 'gecko-profiler-demangle'] },
  builder: {},
  environments: {
    client: { build: { outDir: 'dist/web', target: 'es2023', license: { fileName: 'licences.md' } } },
    ssr: {
      resolve: { noExternal: ['gecko-profiler-demangle'] },
      build: {
        outDir: 'dist/cli',
        target: 'node20',
        copyPublicDir: false,
        emitAssets: true,
        rolldownOptions: {
          input: { main: 'src/cli/main.ts', helper: 'src/cli/helper.ts' },
          output: { chunkFileNames: '[name]-[hash].js' },
        },
      },
    },
  },
});
