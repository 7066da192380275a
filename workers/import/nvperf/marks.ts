// What tells the Nsight Perf SDK's files apart.
import { headerPattern } from '../../bytes/lines.ts';

export const RECORD_START = /NVPERF\|(INF|WRN|ERR|\?\?\?)\|/;
export const SAMPLER_HEADER = headerPattern('Start Time', 'End Time', 'Duration');
export const METRICS_HEADER = headerPattern('Range Name');
