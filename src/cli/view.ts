import open from 'open';
import { DEFAULT_LIMITS } from '../server/limits.ts';
import { namedFiles } from '../server/named-files.ts';
import { defaultStorage, openStore } from '../server/stores/open.ts';
import { resolveInputs, withoutStrays } from './inputs.ts';
import { runServer, tokenFromEnvironment } from './run-server.ts';

/** Always the same, since links and what the page stores belong to an address. */
const USUAL_PORT = 7264;

export async function runViewer(
  inputs: readonly string[],
  options: { port?: number; open: boolean },
): Promise<void> {
  const { routes, query } = namedFiles(await withoutStrays(await resolveInputs(inputs)));
  const store = await openStore(defaultStorage());
  const site = await runServer({
    sharing: { store, limits: DEFAULT_LIMITS, token: tokenFromEnvironment(), isLocalOnly: true },
    moreRoutes: routes,
    host: '127.0.0.1',
    port: options.port ?? USUAL_PORT,
    mayMove: options.port === undefined,
    graceMs: 0,
  });
  process.stdout.write(`${site}${query}\n`);
  process.stderr.write('Rangescope is running at that address. Press Ctrl+C to stop it.\n');
  // A machine with no browser is fine: the address is printed.
  if (options.open) await open(site + query).catch(() => {});
}
