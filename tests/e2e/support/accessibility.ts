import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** Fails on what axe calls serious or critical. What is inside an email's frame is the sender's work, not ours. */
export async function expectAccessible(page: Page, onlyRules?: string[]): Promise<void> {
  // Legacy mode runs in the page itself; the other opens a second page for every check.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ iframes: false, resultTypes: ['violations'], ...(onlyRules && { runOnly: onlyRules }) })
    .analyze();
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  expect(serious, `accessibility of ${page.url()}`).toEqual([]);
}
