import type { Remote } from 'comlink';
import { create } from 'zustand';
import type { Engine, Progress } from '../../workers/browser/engine.worker.ts';
import type { TimeSpan } from '../../workers/trace/types.ts';
import type { Capture } from '../timeline/capture.ts';
import type * as Viewing from './viewing.ts';

export interface Loading {
  readonly title: string;
  readonly progress?: Progress;
  cancel(): void;
}

/** A way back from a failure, offered as a button. */
export interface Remedy {
  readonly label: string;
  readonly act: () => void;
}

/** For a capture that is too large for memory. Times count from its earliest event. */
export interface TimeRangeOffer {
  readonly fittedNs: number;
  readonly open: (span: TimeSpan) => void;
}

export interface Failure {
  readonly message: string;
  readonly remedy?: Remedy;
  readonly timeRange?: TimeRangeOffer;
}

export interface AppState {
  readonly capture?: Capture;
  /** The worker that holds it. */
  readonly engine?: Remote<Engine>;
  readonly viewing?: typeof Viewing;
  /** Whether the capture's first picture is complete. */
  readonly isDrawn: boolean;
  readonly loading?: Loading;
  readonly error?: Failure;
}

export const useApp = create<AppState>(() => ({ isDrawn: false }));

export function pageState({ capture, isDrawn, loading, error }: AppState): string {
  if (loading) return 'loading';
  if (error !== undefined) return 'error';
  if (!capture) return 'empty';
  return isDrawn ? 'ready' : 'loading';
}

useApp.subscribe((state) => {
  document.documentElement.dataset.state = pageState(state);
  document.documentElement.toggleAttribute(
    'data-preview',
    state.isDrawn && state.capture?.isPreview === true,
  );
  document.title = state.capture ? `${state.capture.summary.title} · Rangescope` : 'Rangescope';
});
