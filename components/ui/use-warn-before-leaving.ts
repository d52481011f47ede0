import { useEffect } from 'react';

/** Has the browser ask before the tab is closed or reloaded, and before Back where it has the Navigation API. */
export function useWarnBeforeLeaving(question: string | false) {
  useEffect(() => {
    if (!question) return;
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener('beforeunload', (event) => event.preventDefault(), { signal });
    // Back within the dashboard unloads nothing.
    window.navigation?.addEventListener(
      'navigate',
      (event) => {
        const staysLoaded = event.navigationType === 'traverse' && event.destination.sameDocument;
        if (staysLoaded && event.cancelable && !confirm(question)) event.preventDefault();
      },
      { signal },
    );
    return () => listening.abort();
  }, [question]);
}
