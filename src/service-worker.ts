// Answers for the site's own files from the copy that `app/keep-site.ts` makes. It stores nothing itself, and
// imports nothing, so that it runs as a classic script.
interface WorkerEvents {
  activate: { waitUntil(work: Promise<void>): void };
  fetch: { readonly request: Request; respondWith(response: Promise<Response>): void };
}

declare const self: {
  readonly registration: ServiceWorkerRegistration;
  readonly clients: { claim(): Promise<void> };
  addEventListener<Type extends keyof WorkerEvents>(
    type: Type,
    listener: (event: WorkerEvents[Type]) => void,
  ): void;
};

self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

self.addEventListener('fetch', (event) => {
  const { request } = event;
  const site = self.registration.scope;
  if (request.method !== 'GET' || !request.url.startsWith(site)) return;
  const file = request.url.slice(site.length).split(/[?#]/)[0] || 'index.html';
  const kept = () => caches.match(site + file);
  // An asset is named by its content, so its copy is never stale. A page's copy serves only when the host does not.
  if (file.startsWith('assets/')) event.respondWith(kept().then((copy) => copy ?? fetch(request)));
  else if (file === 'index.html' || file === 'offline.html')
    event.respondWith(fetch(request).catch(async () => (await kept()) ?? Response.error()));
});

// As a module, it can give `self` a worker's type.
export {};
