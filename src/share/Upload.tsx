import { useEffect, useState } from 'react';
import type { Saved } from '../../workers/export/save.ts';
import { Message } from '../app/Message.tsx';
import { formatBytes, plural } from '../format.ts';
import { fetchConfig, type ServerConfig } from './api.ts';
import { DeleteShare, expiryOf } from './DeleteShare.tsx';
import { rememberShare, useLibrary } from './library.ts';
import { LinkField } from './LinkField.tsx';
import { isLoopback, LOCAL_LINK_ADVICE, shareLink } from './links.ts';
import { upload } from './transfer.ts';

interface Props {
  readonly saved?: Saved;
  readonly view: string;
}

export function LocalLinkAdvice() {
  if (!isLoopback(location.href)) return null;
  return (
    <p className="advice">
      <Message text={LOCAL_LINK_ADVICE} />
    </p>
  );
}

function Uploader({ saved, view, config }: Props & { readonly config: ServerConfig }) {
  const [token, setToken] = useState('');
  const [running, setRunning] = useState<AbortController>();
  const [fraction, setFraction] = useState(0);
  const [outcome, setOutcome] = useState<{ id?: string; of?: Saved; failure?: string }>({});
  const share = useLibrary(({ shares }) => shares.find(({ id }) => id === outcome.id));
  useEffect(() => () => running?.abort(), [running]);

  async function start(what: Saved): Promise<void> {
    const controller = new AbortController();
    setRunning(controller);
    setFraction(0);
    try {
      const receipt = await upload(what.blob, token, setFraction, controller.signal);
      await rememberShare({
        ...receipt,
        title: what.title,
        link: shareLink(location.href, receipt.id, view),
      });
      setOutcome({ id: receipt.id, of: what });
    } catch (error) {
      setOutcome({ failure: (error as Error).message });
    }
    setRunning(undefined);
  }

  if (share && outcome.of === saved) {
    return (
      <>
        <LinkField link={share.link} label="Share link" autoFocus />
        <p className="row">
          <span className="muted">Anyone with the link can open it until {expiryOf(share)}.</span>
          <DeleteShare share={share} />
        </p>
        <LocalLinkAdvice />
      </>
    );
  }
  if (running) {
    return (
      <p className="row">
        <progress aria-label="Upload" value={fraction} />
        <button type="button" className="button" onClick={() => running.abort()}>
          Cancel
        </button>
      </p>
    );
  }
  const isTooLarge = saved && saved.blob.size > config.maxBytes;
  const failure = isTooLarge
    ? `This server takes at most ${formatBytes(config.maxBytes)}. Send less of the capture.`
    : outcome.failure;
  return (
    <>
      {config.needsToken && (
        <label className="field">
          Upload token{' '}
          <input type="password" value={token} onChange={(event) => setToken(event.target.value.trim())} />
        </label>
      )}
      <p className="row">
        <span className="muted">
          To {location.host}, for {plural(config.expiryDays, 'day')}
        </span>
        <button
          type="button"
          className="button primary"
          disabled={!saved || isTooLarge}
          onClick={() => void start(saved!)}
        >
          Upload and get a link
        </button>
      </p>
      {failure && (
        <p role="alert" className="failure">
          <Message text={failure} />
        </p>
      )}
    </>
  );
}

export function Upload(props: Props) {
  const [server, setServer] = useState<{ config?: ServerConfig }>();
  useEffect(() => void fetchConfig(location.href).then((config) => setServer({ config })), []);
  if (!server) return null;
  if (server.config) return <Uploader {...props} config={server.config} />;
  return (
    <p className="advice">
      This site has no share server. Send a file, or put it on any host and link to this page with{' '}
      <code>?url=</code> and its address.
    </p>
  );
}
