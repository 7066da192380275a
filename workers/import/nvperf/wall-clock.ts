import type { Notices, NoticeText } from '../../trace/notices.ts';

const DAY_MS = 86_400_000;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
/** Threads may write out of turn by this much, even across midnight. */
const DISORDER_MS = 60_000;

const UNTIMED: NoticeText = {
  code: 'untimed-record',
  message: 'Records have no time of day, so each is placed with the one before it.',
};
const STEPPED_BACK: NoticeText = {
  code: 'clock-stepped-back',
  message: 'Records are stamped earlier than the one before them. They are shown at their stamps.',
};

function midnightOf(date: string): number {
  const [year, month, day] = date.split('-');
  const monthIndex = MONTHS.indexOf(month.toLowerCase());
  return monthIndex < 0 ? NaN : Date.UTC(Number(year), monthIndex, Number(day));
}

function msIntoDay(time: string): number {
  const part = (at: number, length = 2) => Number(time.slice(at, at + length));
  return ((part(0) * 60 + part(3)) * 60 + part(6)) * 1000 + part(9, 3);
}

/** Turns a log's stamps, of which any may lack its date or its time, into times from the first one. */
export class WallClock {
  /** Both count from the midnight before the first record with a time. */
  private firstMs?: number;
  private nowMs = 0;
  /** That midnight on the calendar, once some record has given both its date and its time. */
  private firstMidnightMs?: number;
  private readonly lastDate = { text: '', midnightMs: NaN };

  constructor(private readonly notices: Notices) {}

  advance(date: string | undefined, time: string | undefined): number {
    if (time === undefined) this.notices.add(UNTIMED);
    else {
      const nowMs = this.place(date, msIntoDay(time));
      if (nowMs < this.nowMs) this.notices.add(STEPPED_BACK);
      this.nowMs = nowMs;
      this.firstMs ??= nowMs;
    }
    return (this.nowMs - (this.firstMs ?? 0)) * 1e6;
  }

  /** As if the clock kept UTC, since the log names no zone. */
  originNs(): bigint | undefined {
    return this.firstMidnightMs === undefined
      ? undefined
      : BigInt(this.firstMidnightMs + this.firstMs!) * 1_000_000n;
  }

  private place(date: string | undefined, intoDayMs: number): number {
    const { lastDate } = this;
    if (date && date !== lastDate.text) Object.assign(lastDate, { text: date, midnightMs: midnightOf(date) });
    const undated = this.firstMs === undefined ? intoDayMs : this.following(intoDayMs);
    if (!date || Number.isNaN(lastDate.midnightMs)) return undated;
    this.firstMidnightMs ??= lastDate.midnightMs + intoDayMs - undated;
    return lastDate.midnightMs - this.firstMidnightMs + intoDayMs;
  }

  /** A step back of over half a day is taken for a pass through midnight. */
  private following(intoDayMs: number): number {
    const today = Math.floor(this.nowMs / DAY_MS) * DAY_MS + intoDayMs;
    if (today < this.nowMs - DAY_MS / 2) return today + DAY_MS;
    return today > this.nowMs + DAY_MS - DISORDER_MS ? today - DAY_MS : today;
  }
}
