import type { NoticeText } from '../trace/notices.ts';

/** For formats whose writers end every line. A cut inside a number leaves no other sign. */
export const UNENDED_LINE: NoticeText = {
  code: 'unended-line',
  message: 'The last line has no line end. If the file is cut short, its last value may be too.',
};
