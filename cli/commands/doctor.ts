import { Command } from 'commander';

export const doctor = new Command('doctor')
  .description('check the database, queue, store, ports, TLS and DNS, and say how to fix what is wrong')
  .option('--json', 'print JSON')
  .addHelpText('after', "\nGive it Mailslot's settings, and run it as the same user. It changes nothing.")
  .action(async (options) => (await import('@/cli/doctor/run-doctor')).runDoctor(options));
