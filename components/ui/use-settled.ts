import { useEffect, useState } from 'react';

/** The text once it has stayed the same for a moment, so that typing does not send a request for each key. */
export function useSettled(text: string, ms = 300) {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), ms);
    return () => clearTimeout(timer);
  }, [text, ms]);
  return settled;
}
