'use client';

import { useState, type ReactNode } from 'react';
import { CodeBlock } from '@/components/ui/code-block';
import { CopyButton } from '@/components/ui/copy-button';
import { Fact, Facts } from '@/components/ui/facts';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { Untrusted } from '@/components/ui/untrusted';
import { Button } from '@/components/ui/button';
import { formatBytes, formatDuration } from '@/lib/client/format';
import { HIDDEN, type Attempt } from '@/lib/contracts/attempts';
import { isTestReceiver } from '@/lib/contracts/webhook-fields';
import { BODY_FILE, curlCommand } from './curl-command';

function Part({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-2 border-t pt-3">
      <div className="flex min-h-7 items-center justify-between">
        <h3 className="font-semibold">{title}</h3>
        {action}
      </div>
      {children}
    </section>
  );
}

const Remark = ({ children }: { children: ReactNode }) => <p className="text-xs text-muted">{children}</p>;

function Headers({ of, headers }: { of: string; headers: Record<string, string> }) {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  if (!lines.length) return null;
  return (
    <details>
      <summary className="w-fit rounded-sm text-muted hover:text-ink">
        {of} headers ({lines.length})
      </summary>
      <div className="pt-2">
        <CodeBlock wrap label={`${of} headers`} code={lines.join('\n')} />
      </div>
    </details>
  );
}

function Answer({ response, error }: Pick<Attempt, 'response' | 'error'>) {
  return (
    <Part title="Answer">
      {!response && <p className="text-muted">The receiver did not answer.</p>}
      {error && <CodeBlock wrap label="Error" code={error} />}
      {response?.body && <CodeBlock wrap label="Answer body" code={response.body} className="max-h-56" />}
      {response?.body === '' && <p className="text-muted">The answer had no body.</p>}
      {response?.body && !response.bodyIsWhole && <Remark>Only the start of the answer was kept.</Remark>}
      {response && <Headers of="Answer" headers={response.headers} />}
    </Part>
  );
}

function indentJson(text: string) {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return undefined;
  }
}

function RequestBody({ body, bodyIsWhole, bodyIsExact, bodyBytes }: Attempt['request']) {
  const [exact, setExact] = useState(false);
  if (body === null) return <p className="text-muted">The body can no longer be shown as it was sent.</p>;
  const indented = indentJson(body);
  return (
    <>
      <CodeBlock wrap label="Request body" code={(!exact && indented) || body} />
      <div className="flex items-center justify-between gap-3">
        <Remark>
          {formatBytes(bodyBytes)}
          {!bodyIsExact &&
            ' were sent, by an earlier release. This is how the present one writes the same email, which differs.'}
          {bodyIsExact &&
            !bodyIsWhole &&
            ' were sent. This is not the whole body: it is too long, not all text, or has a hidden signature.'}
        </Remark>
        {indented && (
          <Button variant="ghost" size="sm" onClick={() => setExact(!exact)}>
            {exact ? 'Show indented' : bodyIsExact ? 'Show exactly as sent' : 'Show without indents'}
          </Button>
        )}
      </div>
    </>
  );
}

function Request({ request }: Pick<Attempt, 'request'>) {
  const canRepeat = !isTestReceiver(request.url);
  return (
    <Part title="Request" action={canRepeat && <CopyButton text={curlCommand(request)}>Copy as curl</CopyButton>}>
      <RequestBody {...request} />
      <Headers of="Request" headers={request.headers} />
      {canRepeat && (
        <Remark>
          The curl command carries this attempt’s signature, which receivers refuse after 5 minutes.
          {Object.values(request.headers).includes(HIDDEN) && ` Put your own values in place of ${HIDDEN}.`}
          {!request.bodyIsWhole && ` It does not hold the body, and reads it from a file named ${BODY_FILE}.`}
        </Remark>
      )}
    </Part>
  );
}

/** The cause and its fix first, for support; then the exchange itself, for an engineer. */
export function AttemptDetails({ attempt }: { attempt: Attempt }) {
  const { cause, succeeded, startedAt, durationMs, responseStatus, request, response, error } = attempt;
  return (
    <div className="grid grid-cols-1 gap-4">
      <Notice tone={succeeded ? 'success' : 'danger'} title={<Untrusted>{cause.summary}</Untrusted>}>
        {cause.fix && <Untrusted>{cause.fix}</Untrusted>}
      </Notice>
      <Facts>
        <Fact name="Sent">
          <Time value={startedAt} format="full" />
        </Fact>
        <Fact name="To">
          <code className="text-xs">POST {request.url}</code>
        </Fact>
        <Fact name="Status">{responseStatus ? `HTTP ${responseStatus}` : 'No answer'}</Fact>
        <Fact name="Duration">{formatDuration(durationMs)}</Fact>
      </Facts>
      <Answer response={response} error={error} />
      <Request request={request} />
    </div>
  );
}
