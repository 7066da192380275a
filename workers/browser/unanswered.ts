// A browser gives the same error for every request that it shows the page no answer to.
const PROBE_MS = 5000;
const DROP_IT = 'Download the file, then drop it here.';

/** A request whose answer the page cannot read is exempt from CORS, so it shows whether the host is there. */
function isAnswering(url: string): Promise<boolean> {
  return fetch(url, { method: 'HEAD', mode: 'no-cors', signal: AbortSignal.timeout(PROBE_MS) }).then(
    () => true,
    () => false,
  );
}

export async function whyUnanswered(url: string): Promise<string> {
  const { host, origin, protocol } = new URL(url);
  const isOtherSite = origin !== location.origin;
  if (isOtherSite && (await isAnswering(url)))
    return `${host} answers, but does not let other sites read its answer (CORS). ${DROP_IT}`;
  if (protocol === 'http:' && location.protocol === 'https:')
    return `${host} cannot be reached: browsers keep a page on https from most http addresses. ${DROP_IT}`;
  const unreached = `${host} cannot be reached. Check the address and the connection.`;
  // A host can hide even that it answers, with Cross-Origin-Resource-Policy.
  return isOtherSite
    ? `${unreached} If the address opens in a tab, download the file and drop it here.`
    : unreached;
}
