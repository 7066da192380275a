import type { ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import type { Remedy } from './app-state.ts';
import { causeOf } from './faults.ts';
import { FailureView } from './LoadStatus.tsx';

interface Props {
  /** It starts a sentence. */
  readonly what: string;
  /** Without one, the way back is to render it again. */
  readonly remedy?: Remedy;
  readonly children: ReactNode;
}

/** If its children fail to render, a message takes their place and the rest of the page goes on. */
export function Guarded({ what, remedy, children }: Props) {
  return (
    <ErrorBoundary
      fallbackRender={({ error, resetErrorBoundary }) => (
        <FailureView
          failure={{
            message: `${what} could not be shown: ${causeOf(error)}.`,
            remedy: remedy ?? { label: 'Try again', act: resetErrorBoundary },
          }}
        />
      )}
    >
      {children}
    </ErrorBoundary>
  );
}
