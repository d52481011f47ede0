import { useEffect } from 'react';

/** Has the browser ask before the tab is closed or reloaded. */
export function useWarnBeforeLeaving(warn: boolean) {
  useEffect(() => {
    if (!warn) return;
    const ask = (event: BeforeUnloadEvent) => event.preventDefault();
    addEventListener('beforeunload', ask);
    return () => removeEventListener('beforeunload', ask);
  }, [warn]);
}
