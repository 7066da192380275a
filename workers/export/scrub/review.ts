// What scrubbing changed and what it left, for the sender to look over.
import { literalPattern } from './detector.ts';
import { PRIVATE_KINDS, type PrivateKind } from './finding.ts';

const CONTEXT_LENGTH = 32;
const MAX_SHOWN_LENGTH = 200;

/** A piece of a text, with what stands on each side of it. */
export interface Excerpt {
  readonly lead: string;
  readonly text: string;
  readonly trail: string;
}

/** The text as it was, in the first place where it was met. */
export interface Change extends Excerpt {
  readonly kind: PrivateKind;
  readonly replacement: string;
  /** In how many distinct texts. */
  readonly count: number;
}

/** The first of some things, and how many there are. */
export interface Listed<Item> {
  readonly items: readonly Item[];
  readonly total: number;
}

const oneLine = (text: string) => text.replaceAll(/\s+/g, ' ');

export function excerptOf(lead: string, text: string, trail: string): Excerpt {
  return {
    lead: oneLine(lead.length > CONTEXT_LENGTH ? `…${lead.slice(-CONTEXT_LENGTH)}` : lead),
    text: oneLine(text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : text),
    trail: oneLine(trail.length > CONTEXT_LENGTH ? `${trail.slice(0, CONTEXT_LENGTH)}…` : trail),
  };
}

export class Review {
  readonly changes: readonly Change[];

  /** `remainingTexts` gives each distinct text as it is sent. */
  constructor(
    changes: readonly Change[],
    private readonly remainingTexts: () => Iterable<string>,
  ) {
    this.changes = changes.toSorted((a, b) => PRIVATE_KINDS.indexOf(a.kind) - PRIVATE_KINDS.indexOf(b.kind));
  }

  /** The changes and the remaining texts that hold `sought`, in any case. With nothing sought, all the changes. */
  search(sought: string, most: number): { changes: Listed<Change>; remaining: Listed<Excerpt> } {
    const pattern = literalPattern([sought]);
    const changes = this.changes.filter(
      ({ text, replacement }) => !sought || `${text} ${replacement}`.search(pattern) >= 0,
    );
    const items: Excerpt[] = [];
    let total = 0;
    for (const text of sought ? this.remainingTexts() : []) {
      const at = text.search(pattern);
      if (at < 0 || ++total > most) continue;
      const end = at + sought.length;
      items.push(excerptOf(text.slice(0, at), text.slice(at, end), text.slice(end)));
    }
    return { changes: { items: changes.slice(0, most), total: changes.length }, remaining: { items, total } };
  }
}
