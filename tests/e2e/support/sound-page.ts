import { expect, type Page } from '@playwright/test';
import { expectAccessible } from './accessibility';

const PHONE = { width: 375, height: 740 };

/** Accessible in light at the desk and in dark on a phone, where nothing may push the page wider than the screen. */
export async function expectSoundPage(page: Page): Promise<void> {
  const desk = page.viewportSize()!;
  await expectAccessible(page);

  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize(PHONE);
  await expect(page.locator('html')).toHaveClass(/dark/);
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  await expectAccessible(page);

  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize(desk);
  await expect(page.locator('html')).toHaveClass(/light/);
}
