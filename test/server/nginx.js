import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { eventually } from './support.js';

/** Debian keeps it outside an ordinary user's PATH. */
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };

export const hasNginx = spawnSync('nginx', ['-v'], { env }).status === 0;
if (!hasNginx) process.stderr.write('Skipping the tests behind a proxy: nginx is not installed.\n');

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Serves `server` at /traces/ for as long as the test lasts. `directives` go beside the `proxy_pass`. */
export async function behindNginx(server, directives = '') {
  const [folder, port] = [scratchFolder(), await freePort()];
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path ${use};`,
  );
  const configuration = folder.write(
    'nginx.conf',
    `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
     http {
       access_log off; ${temporary.join(' ')}
       server { listen 127.0.0.1:${port}; location /traces/ { proxy_pass ${server.url}; ${directives} } }
     }`,
  );
  const nginx = spawn('nginx', ['-p', folder.path, '-c', configuration], { env, stdio: 'inherit' });
  const closed = once(nginx, 'close');
  onTestFinished(async () => {
    nginx.kill('SIGKILL');
    await closed;
    folder.remove();
  });
  const url = `http://127.0.0.1:${port}/traces/`;
  await eventually(() => fetch(url, { method: 'HEAD' }));
  return { url };
}
