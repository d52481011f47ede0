import type { BrowserContext } from '@playwright/test';

const isOutside = ({ protocol, hostname }: URL) =>
  /^(http|ws)s?:$/.test(protocol) && !['127.0.0.1', 'localhost'].includes(hostname);

/**
 * Gathers what no page may do: ask an outside host, break its Content-Security-Policy, or throw.
 * An email's frame is left out of the last two, as being stopped by its policy is what a hostile email is meant to meet.
 */
export async function watchBrowser(context: BrowserContext): Promise<string[]> {
  const problems: string[] = [];
  context.on('requestfailed', (request) => {
    // The browser is started unable to resolve outside names, so each such request ends here.
    const wasStopped = /csp|BLOCKED_BY_CSP/.test(request.failure()?.errorText ?? '');
    if (isOutside(new URL(request.url())) && !wasStopped) problems.push(`Asked an outside host: ${request.url()}`);
  });
  context.on('weberror', (error) => problems.push(`Uncaught error: ${error.error().message}`));
  context.on('console', (message) => {
    if (message.text().startsWith('CSP violation')) problems.push(message.text());
  });
  await context.addInitScript(() => {
    if (location.pathname.startsWith('/v1/')) return;
    addEventListener('securitypolicyviolation', (event) =>
      console.error(`CSP violation: ${event.violatedDirective} stopped ${event.blockedURI} in ${event.sourceFile}`),
    );
  });
  return problems;
}
