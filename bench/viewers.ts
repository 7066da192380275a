/** How to drive a viewer. All but `fileInput` are JavaScript to evaluate in its page. */
export interface Viewer {
  readonly fileInput: string;
  readonly beforeLoad: string;
  readonly isLoaded: string;
  readonly hasPicture: string;
  readonly isBusy: string;
  readonly expandAll: string;
}

export const RANGESCOPE: Viewer = {
  fileInput: 'input[type=file]',
  beforeLoad: '',
  isLoaded: `(() => {
    if (document.documentElement.dataset.state === 'error') throw new Error(document.querySelector('[role=alert]').innerText);
    return document.documentElement.dataset.state === 'ready';
  })()`,
  hasPicture: `document.querySelector('.timeline') && !('busy' in document.documentElement.dataset)`,
  isBusy: `'busy' in document.documentElement.dataset`,
  expandAll: '',
};

export const PERFETTO_V47: Viewer = {
  fileInput: 'input.trace_file',
  beforeLoad: `localStorage.cookieAck = localStorage.dismissedPanningHint = 'true'`,
  isLoaded: 'Boolean(globals.state.engine?.ready)',
  hasPicture: 'false',
  isBusy: 'globals.numQueuedQueries > 0 || raf.hasPendingRedraws',
  expandAll: `globals.commandManager.runCommand('perfetto.CoreCommands#ExpandAllGroups')`,
};

export const SPEEDSCOPE: Viewer = {
  fileInput: 'input#file',
  beforeLoad: '',
  isLoaded: `document.title.endsWith(' - speedscope') && document.querySelectorAll('canvas').length > 1`,
  hasPicture: 'false',
  isBusy: 'false',
  expandAll: '',
};

/**
 * Runs in the page. `probe.opened` resolves to the milliseconds from the file input's change until the tracks
 * are expanded and drawn: the start of the first half second with nothing pending and no slow frame.
 * `probe.pictureMs` is when part of the capture was drawn, if that came sooner.
 */
export function probeScript({ beforeLoad, isLoaded, hasPicture, isBusy, expandAll }: Viewer): string {
  return `if (location.protocol === 'http:') {
    ${beforeLoad};
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())));
    async function settled() {
      let since;
      for (let last = await frame(), now; (now = await frame()); last = now) {
        if (${isBusy}) since = undefined;
        else if (since === undefined || now - last > 100) since = now;
        else if (now - since > 500) return since;
      }
    }
    const given = new Promise((resolve) => addEventListener('change', () => resolve(performance.now()), true));
    window.probe = {
      settled,
      opened: given.then(async (start) => {
        while (!(${isLoaded})) {
          if (!probe.pictureMs && ${hasPicture}) probe.pictureMs = performance.now() - start;
          await new Promise((resolve) => setTimeout(resolve, 10));
        }
        ${expandAll};
        return (await settled()) - start;
      }),
      async frameTimes(forMs) {
        const times = [await frame()];
        while (times.at(-1) - times[0] < forMs) times.push(await frame());
        return times.slice(1).map((time, i) => time - times[i]);
      },
    };
  }`;
}
