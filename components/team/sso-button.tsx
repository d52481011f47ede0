'use client';

import { Building2 } from 'lucide-react';
import { signIn } from 'next-auth/react';
import { useEffect } from 'react';
import { Button } from '@/components/ui/button';
import { useIsInteractive } from '@/components/ui/form';

export interface Sso {
  name: string;
  /** Where the provider sends people back to. */
  origin: string;
  startNow?: boolean;
  /** After a refusal: the `prompt` that keeps the provider from sending the same account straight back. */
  otherAccountPrompt?: string;
}

/** The cookies of the exchange must be set on the origin that it returns to, and "localhost" is not 127.0.0.1. */
function start(origin: string, next: string, prompt?: string): void {
  if (window.location.origin === origin) void signIn('oidc', { callbackUrl: next }, prompt ? { prompt } : {});
  else window.location.assign(`${origin}/sign-in?${new URLSearchParams({ next, sso: 'start' })}`);
}

export function SsoButton({ name, origin, startNow, otherAccountPrompt, next }: Sso & { next: string }) {
  const disabled = !useIsInteractive();
  useEffect(() => {
    if (!startNow || window.location.origin !== origin) return;
    // Otherwise the provider's page could not be left by the Back button.
    window.history.replaceState(null, '', `?${new URLSearchParams({ next })}`);
    start(origin, next);
  }, [startNow, origin, next]);

  return (
    <>
      <Button disabled={disabled} onClick={() => start(origin, next)}>
        <Building2 /> <span className="truncate">Continue with {name}</span>
      </Button>
      {otherAccountPrompt && (
        <Button disabled={disabled} onClick={() => start(origin, next, otherAccountPrompt)}>
          Use another account
        </Button>
      )}
      <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t after:flex-1 after:border-t">
        or with a password
      </p>
    </>
  );
}
