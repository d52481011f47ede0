import { Command } from 'commander';

export const moveStore = new Command('move-store')
  .description('copy the large messages to another store and, once Mailslot is stopped, switch to it')
  .argument('<store>', 's3://bucket, s3://bucket/prefix or a folder')
  .option('--ignore-missing', 'switch although the present store has lost some messages')
  .action(async (store, options) => (await import('@/cli/data/actions')).move(store, options));
