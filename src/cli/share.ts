import { save } from '../../workers/export/save.ts';
import { Refusal, messageOf } from '../../workers/refusal.ts';
import { formatBytes } from '../format.ts';
import { deleteShare, fetchConfig, receiptIn, uploadHeaders } from '../share/api.ts';
import { describeSaved, describeScrubbing } from '../share/describe.ts';
import { apiUrl, isLoopback, LOCAL_LINK_ADVICE, shareLink } from '../share/links.ts';
import { resolveInputs } from './inputs.ts';
import { readAndChoose } from './prepare.ts';
import type { SaveFlags } from './save-options.ts';
import { progressLine, say } from './terminal.ts';
import { tokenFromEnvironment } from './token.ts';

export interface ShareFlags extends SaveFlags {
  readonly server: URL;
  readonly dryRun?: boolean;
}

async function* withProgress(blob: Blob): AsyncIterable<Uint8Array> {
  const show = progressLine();
  let sent = 0;
  for await (const chunk of blob.stream()) {
    yield chunk;
    sent += chunk.length;
    show(sent / blob.size);
  }
}

async function upload(site: URL, blob: Blob, token: string) {
  const headers = { ...uploadHeaders(token), 'Content-Length': String(blob.size) };
  const request = {
    method: 'POST',
    headers,
    body: withProgress(blob),
    duplex: 'half',
    redirect: 'error',
  } as unknown as RequestInit;
  const response = await fetch(apiUrl(site, 'shares'), request).catch((error: Error) => {
    throw new Refusal(
      `The upload to ${site.host} broke off (${messageOf(error.cause)}). Nothing was shared; try again.`,
    );
  });
  return receiptIn(response.status, await response.text());
}

export async function runShare(inputs: readonly string[], flags: ShareFlags): Promise<void> {
  const site = flags.server;
  const token = tokenFromEnvironment() ?? '';
  const config = await fetchConfig(site);
  if (!config)
    throw new Refusal(
      `There is no Rangescope server at ${site.href}. Check the address, or start one with rangescope serve.`,
    );
  if (config.needsToken && !token)
    throw new Refusal(`${site.host} takes uploads only with a token. Set RANGESCOPE_TOKEN.`);
  const saved = await save(...(await readAndChoose(await resolveInputs(inputs), flags, true)));
  say(`${flags.dryRun ? 'Would send' : 'Sending'} "${saved.title}" to ${site.host}, ${describeSaved(saved)}`);
  if (!flags.keepPrivate) say(describeScrubbing(saved));
  if (saved.blob.size > config.maxBytes) {
    throw new Refusal(
      `${site.host} takes at most ${formatBytes(config.maxBytes)}. Trim it with --from, --to, --tracks or --no-args.`,
    );
  }
  if (flags.dryRun) return;
  const { id, deleteSecret, expiresAt } = await upload(site, saved.blob, token);
  const link = shareLink(site, id);
  process.stdout.write(`${link}\n`);
  say(
    `It expires on ${expiresAt.slice(0, 10)}. To delete it sooner: rangescope unshare '${link}' ${deleteSecret}`,
  );
  if (isLoopback(site)) say(LOCAL_LINK_ADVICE);
}

export async function runUnshare(link: URL, secret: string): Promise<void> {
  const id = link.searchParams.get('share');
  if (!id)
    throw new Refusal(`${link.href} is not a share link. Give the link that rangescope share printed.`);
  const wasThere = await deleteShare(link, id, secret).catch((error: Error) => {
    throw error.cause ? new Refusal(`${link.host} cannot be reached (${messageOf(error.cause)}).`) : error;
  });
  say(wasThere ? 'Deleted.' : 'That share had already expired or been deleted.');
}
