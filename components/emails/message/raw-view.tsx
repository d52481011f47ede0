'use client';

import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { Button } from '@/components/ui/button';
import { QueryState } from '@/components/ui/query-state';
import { withoutBidiControls } from '@/lib/client/format';
import type { Email } from '@/lib/contracts/emails';
import { ApiError } from '@/lib/contracts/errors';
import { formatBytes } from '@/lib/contracts/sizes';
import { ONLY_THE_START, scrolling, SHOWN_CHARACTERS } from './text-views';
import { ViewBar } from './view-bar';

/** Stops reading once there is enough to show, where the API client would wait for all 40 MB. */
async function readStart(url: string) {
  const response = await fetch(url);
  if (!response.ok || !response.body)
    throw new ApiError('unavailable', `The message could not be read (HTTP ${response.status}).`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  while (text.length <= SHOWN_CHARACTERS) {
    const { done, value } = await reader.read();
    if (done) return { text, isWhole: true };
    text += value;
  }
  await reader.cancel();
  return { text: text.slice(0, SHOWN_CHARACTERS), isWhole: false };
}

export function RawView({ email: { id, sizeBytes } }: { email: Email }) {
  const url = `/v1/emails/${id}/raw`;
  const query = useQuery({ queryKey: [url], queryFn: () => readStart(url), staleTime: 'static', gcTime: 0 });
  const download = (
    <Button asChild variant="ghost" size="sm" className="-mr-2">
      <a href={url} download>
        <Download /> Download
      </a>
    </Button>
  );
  return (
    <QueryState query={query}>
      {({ text, isWhole }) => (
        <>
          <ViewBar actions={download}>
            {formatBytes(sizeBytes)}, as it was received. {!isWhole && ONLY_THE_START}
          </ViewBar>
          <div {...scrolling('Raw message')}>
            <pre className="text-xs/5 wrap-anywhere whitespace-pre-wrap">{withoutBidiControls(text)}</pre>
          </div>
        </>
      )}
    </QueryState>
  );
}
