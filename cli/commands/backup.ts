import { Command } from 'commander';

export const backup = new Command('backup')
  .description('copy the database, the store and the generated secret, while Mailslot runs or not')
  .argument('<folder>', 'a new or empty folder')
  .action(async (folder) => (await import('@/cli/data/actions')).backup(folder));
