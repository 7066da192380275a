// Trace Event JSON that Rangescope wrote. Its first member lists the tracks and styles that were flattened
// into threads and categories, so the capture reopens as it was.
import * as v from 'valibot';
import { hasMark } from '../../bytes/text.ts';
import { Refusal } from '../../refusal.ts';
import { headParts, isTree } from '../../saved/head.ts';
import type { TraceBuilder } from '../../trace/builder.ts';
import { TRIMMED } from '../../trace/trim.ts';
import { NO_TRACK } from '../../trace/types.ts';
import type { Format } from '../format.ts';
import type { JsonDialect } from '../json/dialect.ts';
import { readJson } from '../json/read.ts';
import { EXPORTED_FIELDS, ExportedSink, exportedTrack } from './exported-sink.ts';
import { traceEventDialect } from './index.ts';

const KEY = 'rangescope';
const { count, digits, style, track } = headParts;

const description = v.object({
  originNs: v.optional(digits),
  /** The time on the ruler of `"ts":0`. */
  zeroNs: v.pipe(v.number(), v.integer()),
  /** It was trimmed, and holds its memory curves as counters. */
  isPart: v.optional(v.boolean()),
  styles: v.array(style),
  tracks: v.pipe(
    v.array(v.object({ ...v.omit(track, ['key', 'lanes', 'samples', 'pool']).entries, tid: count })),
    v.check((tracks) => isTree(tracks) && tracks.every(({ tid }, i) => i === 0 || tid > tracks[i - 1].tid)),
  ),
});

type Description = v.InferOutput<typeof description>;

export const exportedDialect: JsonDialect = {
  ...traceEventDialect,
  name: 'exported-trace-event',
  fields: EXPORTED_FIELDS,
  wantedKeys: [KEY],
  createSink: (record, builder, originSeconds) => new ExportedSink(record, builder, originSeconds),
};

/** Until the tracks are restored, the only derived ones are the memory curves that were added up while reading. */
function dropSummedCurves({ samples, tracks }: TraceBuilder): void {
  samples.retain(
    () => true,
    (chunk, row) => !tracks.specs[chunk.track[row]].derived,
  );
}

function restoreTracks(builder: TraceBuilder, { tracks }: Description): void {
  const ids = tracks.map(({ tid, content }) => exportedTrack(builder, tid, content));
  tracks.forEach(({ tid, parent, role, name, detail, quiet, domain, unit, derived, isProjection }, i) => {
    const traits = { role, name, detail, quiet, domain, unit, derived, isProjection };
    // Memory curves are worked out afresh, and go after the rest.
    Object.assign(builder.tracks.specs[ids[i]], traits, { parent: ids[parent] ?? NO_TRACK, order: [0, tid] });
  });
}

function restoreStyles(builder: TraceBuilder, { styles }: Description): void {
  const { labels } = builder;
  const real = [...labels.styles].map(({ category }) =>
    labels.style(styles[Number(category)] ?? { kind: 'cpu' }),
  );
  const { nameIds, styleIds } = labels.packed();
  builder.relabel(nameIds.map((name, label) => labels.label(name, real[styleIds[label]])));
}

function restoreClock(
  { clock }: TraceBuilder,
  { originNs, zeroNs }: Description,
  originSeconds: number,
): void {
  const readFromNs = BigInt(originSeconds) * 1_000_000_000n + BigInt(zeroNs);
  clock.sessionStartNs = Number(-readFromNs);
  if (originNs !== undefined) clock.originNs = BigInt(originNs) + readFromNs;
  if (zeroNs >= 0) clock.zeroStampNs = undefined;
}

export const exportedTraceEvent: Format = {
  sniff: (head) => hasMark(head, `{"${KEY}":{"version":1,`),

  async read(input, builder) {
    const { members, originSeconds } = await readJson(exportedDialect, input, builder);
    const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), description), members.get(KEY));
    if (!parsed.success)
      throw new Refusal('Its first line, which lists its tracks, is cut or damaged. Export it again.');
    if (parsed.output.isPart) {
      dropSummedCurves(builder);
      builder.notices.add(TRIMMED);
    }
    restoreTracks(builder, parsed.output);
    restoreStyles(builder, parsed.output);
    restoreClock(builder, parsed.output, originSeconds);
  },
};
