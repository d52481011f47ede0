import { Command } from 'commander';

export const worker = new Command('worker')
  .description('run the worker only: it receives, processes and delivers mail')
  .action(async () => (await import('@/cli/supervisor/run-one-role')).runOneRole('worker'));
