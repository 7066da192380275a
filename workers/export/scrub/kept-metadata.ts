import type { MetadataEntry, Trace } from '../../trace/types.ts';
import { Detector } from './detector.ts';
import { forEachPassage } from './passages.ts';

const KEYS = { user: 'user', host: 'hostname', secret: 'secret' } as Record<string, string>;

/**
 * What a copy must know of the metadata if it is to be scrubbed later: the names and secrets in it that the
 * capture's text holds too. The copy then tells nothing that its text does not.
 */
export function keptMetadata(trace: Trace): MetadataEntry[] | undefined {
  const detector = new Detector();
  for (const { key, value } of trace.metadata) detector.learnFrom({ key, text: value });
  if (detector.known.isEmpty) return undefined;
  const keyOfWord = new Map<string, string>();
  forEachPassage(trace, ({ text }) => {
    for (const { kind, start, end } of detector.known.find(text))
      keyOfWord.set(text.slice(start, end), KEYS[kind]);
  });
  return keyOfWord.size > 0 ? Array.from(keyOfWord, ([value, key]) => ({ key, value })) : undefined;
}
