import { Command } from 'commander';
import { runOneRole } from '@/cli/supervisor/run-one-role';

export const web = new Command('web').description('run the dashboard and API only').action(() => runOneRole('web'));
