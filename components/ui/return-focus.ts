// Radix gives the focus back only to a dialog's own trigger. Many dialogs are opened from a menu or from another
// dialog, or delete the row that their trigger is in.

/** For the page and for each open dialog, in that order: the control that was last used in it, then its ancestors. */
const places = new Map<Element | null, HTMLElement[]>([[null, []]]);

const lineage = (element: HTMLElement | null): HTMLElement[] =>
  element && element !== document.body ? [element, ...lineage(element.parentElement)] : [];

function remember({ target }: Event) {
  const control = target instanceof Element && target.closest<HTMLElement>('a, button, input, select, [tabindex]');
  if (!control || control.closest('[role=menu], [data-radix-focus-guard], [data-sonner-toaster]')) return;
  for (const dialog of places.keys()) if (dialog && !dialog.isConnected) places.delete(dialog);
  places.set(control.closest('[role=dialog]'), lineage(control));
}

if (typeof document !== 'undefined') {
  document.addEventListener('focusin', remember);
  // A click focuses neither a menu's button nor, in Safari, any other.
  document.addEventListener('pointerdown', remember, true);
}

function takesFocus(element: HTMLElement): boolean {
  if (element.tabIndex < 0 && !element.hasAttribute('tabindex')) {
    element.tabIndex = -1;
    element.style.outline = 'none';
    element.addEventListener('blur', () => element.removeAttribute('tabindex'), { once: true });
  }
  element.focus({ preventScroll: true });
  return document.activeElement === element;
}

/** Focuses the control that led to a dialog which has just closed, or else the nearest thing around it that is left. */
export function returnFocus(): void {
  if (document.activeElement !== document.body) return;
  const [, place] = [...places].findLast(([dialog]) => !dialog || dialog.isConnected) ?? [];
  const focused = place?.find((element) => element.isConnected && takesFocus(element));
  if (!focused) return;
  // A deleted row goes only when its list has been loaded again.
  const watcher = new MutationObserver(() => {
    if (document.activeElement === focused) return;
    watcher.disconnect();
    if (!focused.isConnected) returnFocus();
  });
  watcher.observe(document.body, { childList: true, subtree: true });
}
