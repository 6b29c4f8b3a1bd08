import { Console } from 'node:console';
import { type ErrorData, errorData, isWeftError, messageOf } from '../../model/errors.ts';
import { escapeJson, printableLines } from '../../model/printable.ts';
import { withoutPasswords } from './usage.ts';

export const EXIT = { passed: 0, failed: 1, unusable: 2, inconclusive: 3 } as const;

/** Node's test heeds NO_COLOR and TERM. */
export const hasColor = (): boolean => process.stdout.isTTY === true && process.stdout.hasColors();

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(escapeJson(JSON.stringify(value, null, 2)));
}

export function warn(text: string): void {
  process.stderr.write(`${printableLines(text)}\n`);
}

/** A model's own logging must not end up inside JSON or an export. */
export function sendLogsToStderr(): void {
  globalThis.console = new Console(process.stderr);
}

/** An error as the user is to see it. */
export function failureOf(error: unknown): ErrorData {
  if (process.env.WEFT_DEBUG) console.error(error);
  const message = withoutPasswords(messageOf(error), process.argv);
  if (isWeftError(error)) return { ...errorData(error), message };
  const unexpected = `Unexpected error: ${message}\nSet WEFT_DEBUG=1 to see where it was thrown.`;
  return { name: 'WeftError', code: 'unexpected', message: unexpected };
}

export function printFailure(error: unknown, json: boolean): void {
  const { message, steps } = failureOf(error);
  if (json) printJson({ error: message, steps });
  warn(`weft: ${message}`);
}
