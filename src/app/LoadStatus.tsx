import { CircleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Failure, useApp } from './app-state.ts';
import { IconButton } from './IconButton.tsx';
import { Message } from './Message.tsx';
import { TimeRangeForm } from './TimeRangeForm.tsx';

export function LoadingCard() {
  const loading = useApp((state) => state.loading);
  if (!loading) return null;
  const { title, progress } = loading;
  return (
    <div className="loading-card" role="status">
      <span className="ellipsis">
        {progress?.phase ?? 'Opening'} <strong>{title}</strong>
      </span>
      <button type="button" className="button" onClick={() => loading.cancel()}>
        Cancel
      </button>
      <progress aria-label="Progress" value={progress?.fraction ?? 0} />
    </div>
  );
}

/** `children` go after the message and its remedy. */
export function FailureView({
  failure: { message, remedy, timeRange },
  children,
}: {
  readonly failure: Failure;
  readonly children?: ReactNode;
}) {
  return (
    <div className="error-banner" role="alert">
      <CircleAlert aria-hidden />
      <p>
        <Message text={message} />
      </p>
      {remedy && (
        <button type="button" className="button" onClick={() => remedy.act()}>
          {remedy.label}
        </button>
      )}
      {timeRange && <TimeRangeForm offer={timeRange} />}
      {children}
    </div>
  );
}

export function ErrorBanner() {
  const error = useApp((state) => state.error);
  if (!error) return null;
  return (
    <FailureView failure={error}>
      <IconButton icon={X} label="Dismiss" onClick={() => useApp.setState({ error: undefined })} />
    </FailureView>
  );
}
