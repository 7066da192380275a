// Builds the package when npm installs, links or packs it. It is plain JavaScript, as nothing may be installed yet.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const {
  npm_config_global: isGlobal,
  npm_config_global_prefix: prefix,
  _PACOTE_NO_PREPARE_: gitUrl,
} = process.env;

// For `npm install --global GIT_URL`, npm prepares a temporary clone with an `npm install` that is global too.
// That swaps the folder that the package is about to be unpacked in for a link to the clone, which is then deleted.
if (isGlobal === 'true' && gitUrl) {
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'rangescope');
  if (existsSync(installed) && realpathSync(installed) === process.cwd()) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}

// `npm pack --json` and the like print their result on standard output.
const npm = (command) => execSync(`npm ${command}`, { stdio: ['ignore', 2, 2] });
if (!existsSync('node_modules/vite'))
  npm(
    'ci --include=dev --global=false --dry-run=false --ignore-scripts --no-audit --no-fund --loglevel=error',
  );
npm('run build --silent');
