import type { Command } from 'commander';
import { printable } from './printable';
import { WRONG_USAGE } from './setup/run.js';

/** Makes a command, and all below it, answer a wrong call with one line that says where to look. */
export function explainUsageErrors(command: Command, parents: string[] = []): Command {
  const words = [...parents, command.name()];
  for (const below of command.commands) explainUsageErrors(below, words);
  return command
    .exitOverride(({ exitCode }) => process.exit(exitCode && WRONG_USAGE))
    .configureOutput({
      outputError(text, write) {
        const line = text
          .trim()
          .replace('\n', ' ')
          .replace(/(?<![.)])$/, '.');
        write(`${printable(line)} See "${words.join(' ')} --help".\n`);
      },
    });
}
