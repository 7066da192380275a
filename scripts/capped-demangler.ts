import type { Plugin } from 'vite';

/** The module's memory section: one memory of 17 pages, first with no maximum and then with 512 pages (32 MiB). */
const UNCAPPED = Buffer.of(5, 3, 1, 0, 17);
const CAPPED = Buffer.of(5, 5, 1, 1, 17, 0x80, 4);

/**
 * A mangled name can double with every few characters, and the library has no limit and cannot be interrupted.
 * With its memory capped, it fails in a moment rather than after minutes and gigabytes.
 */
export const cappedDemangler: Plugin = {
  name: 'capped-demangler',
  enforce: 'post',
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type !== 'asset' || !/index_bg.*\.wasm$/.test(file.fileName)) continue;
      const bytes = Buffer.from(file.source);
      const at = bytes.indexOf(UNCAPPED);
      const capped = Buffer.concat([bytes.subarray(0, at), CAPPED, bytes.subarray(at + UNCAPPED.length)]);
      if (!WebAssembly.validate(capped)) this.error("The demangler's memory section has changed.");
      file.source = capped;
    }
  },
};
