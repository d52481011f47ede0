import { Command } from 'commander';

export const demo = new Command('demo')
  .description('run a throwaway Mailslot that is filled with made-up mail, and removed when it stops')
  .option('--no-trickle', 'send no more mail once it is filled')
  .action(async (options) => (await import('@/cli/demo/run-demo')).runDemo(options));
