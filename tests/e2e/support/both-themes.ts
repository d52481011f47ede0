import { expect, type Page } from '@playwright/test';
import { expectAccessible } from './accessibility';

/** A theme changes colours and nothing else, so the other rules would only repeat themselves. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

/** Runs axe in the dark theme and in the light one, and checks that a phone need not scroll sideways. */
export async function expectUsableEverywhere(page: Page): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toContainClass(colorScheme);
    await expectAccessible(page, colorScheme === 'dark' ? COLOUR_RULES : undefined);
  }
  const size = page.viewportSize()!;
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth), 'width on a phone').toBe(360);
  await page.setViewportSize(size);
}
