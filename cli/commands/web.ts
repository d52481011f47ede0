import { Command } from 'commander';

export const web = new Command('web')
  .description('run the dashboard and API only')
  .action(async () => (await import('@/cli/supervisor/run-one-role')).runOneRole('web'));
