import { expect, type Page } from '@playwright/test';
import { expectAccessible } from './accessibility';

/** Runs axe in the dark theme and in the light one, and checks that a phone need not scroll sideways. */
export async function expectUsableEverywhere(page: Page): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toContainClass(colorScheme);
    await expectAccessible(page);
  }
  const size = page.viewportSize()!;
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth), 'width on a phone').toBe(360);
  await page.setViewportSize(size);
}
