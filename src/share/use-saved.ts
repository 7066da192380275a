import { proxy, type Remote } from 'comlink';
import { useEffect, useMemo, useRef, useState } from 'react';
import type { Engine } from '../../workers/browser/engine.worker.ts';
import type { SaveOptions } from '../../workers/export/repack.ts';

export type Prepared = NonNullable<Awaited<ReturnType<Engine['save']>>>;

export interface Saving {
  /** The last that was finished, and what was chosen for it, which may since have changed. */
  readonly last?: { readonly saved: Prepared; readonly contents: SaveOptions };
  /** Present while it works. */
  readonly fraction?: number;
  readonly failure?: string;
  /** The capture as the present options save it; nothing if that fails or they change first. */
  readonly whenSaved: () => Promise<Prepared | undefined>;
}

export function useSaved(engine: Remote<Engine>, contents: SaveOptions, title?: string): Saving {
  const options = useMemo(() => ({ ...contents, title }), [contents, title]);
  const [last, setLast] = useState<Saving['last']>();
  const [work, setWork] = useState<{ options: SaveOptions; fraction?: number; failure?: string }>();
  const result = useRef<Promise<Prepared | undefined>>(undefined);
  useEffect(() => {
    let isRunning = true;
    // Progress comes by another channel, and may trail the result.
    const onProgress = proxy((fraction: number) => isRunning && setWork({ options, fraction }));
    function finish(saved?: Prepared, failure?: string): Prepared | undefined {
      if (!isRunning) return undefined;
      isRunning = false;
      setLast(saved && { saved, contents });
      setWork({ options, failure });
      return saved;
    }
    result.current = engine
      .save(options, onProgress)
      .then(finish, (error: Error) => finish(undefined, error.message));
    return () => {
      isRunning = false;
      void engine.cancelSave();
    };
  }, [engine, contents, options]);
  const { fraction, failure } = work?.options === options ? work : { fraction: 0, failure: undefined };
  return { last, fraction, failure, whenSaved: async () => result.current };
}
