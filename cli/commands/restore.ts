import { Command } from 'commander';

export const restore = new Command('restore')
  .description('fill a new installation from a backup')
  .argument('<folder>', 'as "mailslot backup" wrote it')
  .action(async (folder) => (await import('@/cli/data/actions')).restore(folder));
