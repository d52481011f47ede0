import { Command } from 'commander';
import { isCheckout } from '@/cli/setup/paths.js';

export const start = new Command('start')
  .description('run everything: the dashboard and API, the worker and, without DATABASE_URL, a private PostgreSQL')
  .option('--dev', 'reload when the sources change (in a checkout)')
  .action(async ({ dev = false }: { dev?: boolean }) => {
    if (dev && !isCheckout) throw new Error('--dev needs a checkout with the sources.');
    await (await import('@/cli/supervisor/run-everything')).runEverything({ dev });
  });
