/** Excel takes a file without it for the system's own code page. */
export const BYTE_ORDER_MARK = '\uFEFF';
/** White space is in it because a spreadsheet may drop that first; East Asian ones take the wide signs too. */
const FORMULA_START = /^[\s=+\-@＝＋－＠]/;

/** Keeps a spreadsheet from running a cell's text as a formula. It does not quote the cell. */
export function asText(text: string): string {
  return FORMULA_START.test(text) ? `'${text}` : text;
}
