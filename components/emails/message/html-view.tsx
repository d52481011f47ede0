'use client';

import { ExternalLink, ImageIcon } from 'lucide-react';
import { useMemo, useState, type CSSProperties } from 'react';
import { Button } from '@/components/ui/button';
import { estimateHeight } from './estimate-height';
import { ViewBar } from './view-bar';

/** Only decides whether to offer the button. The server decides what loads. */
const REMOTE_IMAGE = /(?:(?:src|background)\s{0,9}=|url\()["'\s]{0,9}(?:&quot;)?(?:https?:|\/\/)/i;

const RELATIVE_IMAGE = /(?:(?:src|background)\s{0,9}=|url\()["'\s]{0,9}(?!cid:|data:)[\w./]/i;
const hasRemoteImages = (html: string) =>
  REMOTE_IMAGE.test(html) || (/<base\s/i.test(html) && RELATIVE_IMAGE.test(html));

/** The frame's least width on a phone, and on anything wider. */
const WIDTHS = { narrow: 320, wide: 480 };
const MAX_HEIGHT = 480;

/** `html` is undefined while it loads, and null when it did not. */
export function HtmlView({ emailId, html }: { emailId: string; html?: string | null }) {
  const [remoteImages, setRemoteImages] = useState(false);
  const url = `/v1/emails/${emailId}/html?remoteImages=${remoteImages}`;
  const hasHidden = !remoteImages && hasRemoteImages(html ?? '');
  const heights = useMemo(() => {
    const at = (width: number) =>
      `${Math.min(html === null ? Infinity : estimateHeight(html ?? '', width), MAX_HEIGHT)}px`;
    return { '--narrow': at(WIDTHS.narrow), '--wide': at(WIDTHS.wide) } as CSSProperties;
  }, [html]);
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
      <div
        style={heights}
        className="h-[min(var(--narrow),70dvh)] min-h-24 resize-y overflow-hidden bg-white sm:h-[min(var(--wide),70dvh)]"
      >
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
