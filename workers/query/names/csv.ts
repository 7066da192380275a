import { csvFormatRow } from 'd3';
import { FIGURES, type NameStatistics } from './statistics.ts';

const FORMULA_START = /^[\s=+\-@]/;

export function* statisticsCsv(rows: Iterable<NameStatistics>): Generator<string> {
  const asText = (text: string) => (FORMULA_START.test(text) ? `'${text}` : text);
  yield `${csvFormatRow(['kind', 'domain', 'name', ...FIGURES])}\n`;
  for (const row of rows) {
    const figures = FIGURES.map((figure) => String(row[figure]));
    yield `${csvFormatRow([row.kind, row.domain, row.name].map(asText).concat(figures))}\n`;
  }
}
