import type { Plugin } from 'vite';

const EMPTY = '\0no-node';

/** Of secretlint's rules, only one for whole files needs Node, and the scrubber never runs it. */
export const secretRulesWithoutNode: Plugin = {
  name: 'secret-rules-without-node',
  enforce: 'pre',
  resolveId: (id, importer) => (id.startsWith('node:') && importer?.includes('@secretlint') ? EMPTY : null),
  load: (id) => (id === EMPTY ? 'export default {};' : null),
};
