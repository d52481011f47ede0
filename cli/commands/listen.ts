import { Command, Option } from 'commander';
import { wholeNumber } from '@/cli/whole-number';

export const listen = new Command('listen')
  .description('receive webhooks on this machine, verify them and print them')
  .argument('[address]', 'route mail for this address here until stopped, in the Mailslot that is running')
  .option('--port <port>', 'where to listen (default: 4000, or any free port with an address)', wholeNumber(0, 65535))
  .addOption(
    new Option('--secret <secret>', "the webhook's secret (default: a new one)").env('MAILSLOT_WEBHOOK_SECRET'),
  )
  .option('--format <format>', 'with an address, the format of its webhook')
  .option('--status <code>', 'what to answer: try 500 to see retries', wholeNumber(200, 599), 200)
  .option('--json', 'print each webhook whole, as one line of JSON')
  .action(async (address, options) => (await import('@/cli/listen/listen')).listen(address, options));
