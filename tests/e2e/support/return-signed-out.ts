import type { Page } from '@playwright/test';

/** An open page that loses its login goes to sign in by itself, which would cut our own navigation short. */
export async function returnSignedOut(page: Page, url: string) {
  await page.goto('about:blank');
  await page.context().clearCookies();
  await page.goto(url);
}
