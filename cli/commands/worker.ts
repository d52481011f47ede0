import { Command } from 'commander';
import { runOneRole } from '@/cli/supervisor/run-one-role';

export const worker = new Command('worker')
  .description('run the worker only: it receives, processes and delivers mail')
  .action(() => runOneRole('worker'));
