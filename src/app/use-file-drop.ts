import { useEffect, useState } from 'react';
import { openDropped } from './open.ts';

/** Opens files and folders dropped anywhere on the page, and says whether some are being dragged over it. */
export function useFileDrop(): boolean {
  const [isOver, setIsOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    function on(type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void {
      const ifFiles = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle(event);
      };
      window.addEventListener(type, ifFiles, { signal: listening.signal });
    }
    on('dragover', () => setIsOver(true));
    on('dragleave', (event) => setIsOver(event.relatedTarget !== null));
    on('drop', (event) => {
      setIsOver(false);
      void openDropped(event.dataTransfer!);
    });
    return () => listening.abort();
  }, []);
  return isOver;
}
