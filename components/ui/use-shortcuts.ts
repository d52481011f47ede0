import { useEffect, useEffectEvent } from 'react';

const TAKES_KEYS = 'input, textarea, select, [role=dialog], [role=menu]';

/** Single-key shortcuts, by `event.key`. They rest while a field, a dialog or a menu has the focus. */
export function useShortcuts(actions: Record<string, (() => void) | undefined>) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest(TAKES_KEYS)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
