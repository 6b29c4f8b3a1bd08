import type { Command, CommanderError } from 'commander';
import { distance } from 'fastest-levenshtein';
import { WeftError } from '../../model/errors.ts';

const MAX_SLIPS = 2;
const LONGEST_NAME = 40;

/** The option that `typed` misspells, or else the one whose words it has: `--max-seconds` for `--max-time <seconds>`. */
function meantOption(typed: string, command: Command): string | undefined {
  const name = typed.toLowerCase().replace(/^-+/, '');
  const options = command
    .createHelp()
    .visibleOptions(command)
    .map(({ long = '', flags }) => ({
      long,
      slips: distance(name, long.slice(2)),
      letters: [...new Set(flags.match(/[a-z]{3,}/g))].filter((word) => name.includes(word)).join('').length,
    }))
    .sort((first, second) => first.slips - second.slips);
  if (options[0].slips <= Math.min(MAX_SLIPS, name.length - 1)) return options[0].long;
  const [likest] = options.sort((first, second) => second.letters - first.letters);
  return likest.letters > 0 ? likest.long : undefined;
}

/** Names only the option, as what is joined to it may be a password: `--pasword=secret`, `-psecret`. */
function unknownOption(argument: string, command: Command): string {
  const typed = (/^-+[\w-]*/.exec(argument)?.[0] ?? '').slice(0, LONGEST_NAME);
  const meant = meantOption(typed, command);
  const shown = typed.startsWith('--') || meant === `-${typed}` ? typed : typed.slice(0, 2);
  const help = [command.parent?.name(), command.name(), '--help'].filter(Boolean).join(' ');
  return `Unknown option '${shown}'\n(${meant ? `Did you mean ${meant}?` : `"${help}" lists them.`})`;
}

/** What to throw in place of exiting. Help and the version are printed already, and stay as they are. */
export function usageError(error: CommanderError, command: Command): Error {
  if (error.exitCode === 0 || error.code === 'commander.help') return error;
  const unknown = /^error: unknown option '(.*)'/s.exec(error.message)?.[1];
  if (unknown !== undefined) return new WeftError(unknownOption(unknown, command));
  return new WeftError(error.message.replace(/^error: (.)/, (_, first) => first.toUpperCase()));
}

/** A message may quote any argument, and a URL may have been given in the wrong place. */
export function withoutPasswords(message: string, args: readonly string[]): string {
  const passwords = args.flatMap((argument) => /\/\/[^:]*(:.+@)/s.exec(argument)?.[1] ?? []);
  return (
    passwords
      .reduce((text, password) => text.replaceAll(password, ':***@'), message)
      // A message may have cut the URL short.
      .replace(/(rediss?:\/\/[^:\s@]*:)[^\s@"]{20,}"/gi, '$1***"')
      .replace(/([?&]password=)[^\s&'"]+/gi, '$1***')
  );
}
