import { BAD_ESCAPE, BAD_UTF8, BARE_WORD, RAW_CONTROL, STRAY_QUOTE } from '../../bytes/json-text.ts';
import type { Notices, NoticeText } from '../../trace/notices.ts';

export const BROKEN_EVENT: NoticeText = {
  code: 'broken-event',
  message: 'Events that could not be read were skipped.',
};
export const UNREADABLE_TEXT: NoticeText = {
  code: 'unreadable-text',
  message: 'Text outside the list of events could not be read and was skipped.',
};
export const DECIMAL_COMMA: NoticeText = {
  code: 'decimal-comma',
  message: 'Events have numbers with a decimal comma, such as 0,25. Each comma was read as a point.',
};

const BY_FLAG: readonly (readonly [number, NoticeText])[] = [
  [
    RAW_CONTROL,
    {
      code: 'raw-control',
      message: 'Events have raw line breaks or control bytes in their text. They were kept.',
    },
  ],
  [
    BAD_ESCAPE,
    { code: 'bad-escape', message: 'Events have backslashes that start no escape. They were kept as typed.' },
  ],
  [
    BAD_UTF8,
    { code: 'bad-utf8', message: 'Events have text that is not UTF-8. The bad bytes show as \ufffd.' },
  ],
  [
    STRAY_QUOTE,
    { code: 'stray-quote', message: 'Events have unescaped quotes in their text. They were kept.' },
  ],
  [
    BARE_WORD,
    { code: 'bare-word', message: 'Events have bare words such as nan or inf for values. They were kept.' },
  ],
];

export function noteDamage(notices: Notices, flags: number): void {
  for (const [flag, text] of BY_FLAG) if (flags & flag) notices.add(text);
}

export function unreadMember(key: string): NoticeText {
  return { code: 'unread-data', message: `The file's "${key}" data is not shown.` };
}
