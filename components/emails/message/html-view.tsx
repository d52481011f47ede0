'use client';

import { ExternalLink, ImageIcon } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { ViewBar } from './view-bar';

/** Only decides whether to offer the button. The server decides what loads. */
const REMOTE_IMAGE = /(?:(?:src|background)\s{0,9}=|url\()["'\s]{0,9}(?:&quot;)?(?:https?:|\/\/)/i;

export function HtmlView({ emailId, html }: { emailId: string; html?: string | null }) {
  const [remoteImages, setRemoteImages] = useState(false);
  const url = `/v1/emails/${emailId}/html?remoteImages=${remoteImages}`;
  const hasHidden = !remoteImages && REMOTE_IMAGE.test(html ?? '');
  const actions = (
    <>
      {hasHidden && (
        <Button size="sm" onClick={() => setRemoteImages(true)}>
          <ImageIcon /> Show images
        </Button>
      )}
      <Button asChild variant="ghost" size="sm" className="-mr-2">
        <a href={url} target="_blank" rel="noreferrer">
          <ExternalLink /> Full size
        </a>
      </Button>
    </>
  );
  return (
    <>
      <ViewBar actions={actions}>
        {hasHidden
          ? 'Remote images are hidden: loading them tells the sender that you looked.'
          : 'Links open in a new tab. Scripts never run.'}
      </ViewBar>
      <div className="h-[min(30rem,70dvh)] min-h-40 resize-y overflow-hidden bg-white">
        {/* Neither scripts nor same-origin. A new key keeps the change out of the browser's history. */}
        <iframe
          key={url}
          title="The email"
          src={url}
          sandbox="allow-popups allow-popups-to-escape-sandbox"
          referrerPolicy="no-referrer"
          className="size-full scheme-light"
        />
      </div>
    </>
  );
}
