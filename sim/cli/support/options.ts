import { type Command, InvalidArgumentError } from 'commander';
import { resolveName } from '../../model/errors.ts';

export function wholeNumber(min: number): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? Number.NaN : Number(text.replaceAll('_', ''));
    if (Number.isSafeInteger(value) && value >= min) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${min} up, such as 2000 or 2e6.`);
  };
}

export function oneOf<TName extends string>(what: string, valid: readonly TName[]): (text: string) => TName {
  return (text) => resolveName(what, text, valid) as TName;
}

export function seconds(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Expected a number of seconds above 0, such as 90.');
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export interface ReportFlags {
  out?: string;
  json?: boolean;
}

export interface ModelFlags extends ReportFlags {
  preset?: string;
  params?: string;
  set?: string[];
  only?: string[];
}

export function withReportFlags(command: Command): Command {
  return command
    .option('--out <file>', 'save the counterexample here (default: a free name in weft-failures/)')
    .option('--json', 'print the report as JSON');
}

export function withParameterFlags(command: Command): Command {
  return command
    .argument('<model>', 'a built-in name, or the path of a .ts or .js file')
    .option('--preset <name>', "start from one of the model's presets")
    .option('--params <file>', 'then take parameters from a JSON file')
    .option('--set <key=value>', 'then set one; the value is JSON, or else a string (repeatable)', repeated)
    .option('--only <property>', 'judge just this property (repeatable)', repeated);
}

/** What `check` and `simulate` share. */
export function withModelFlags(command: Command): Command {
  return withReportFlags(withParameterFlags(command).option('--no-shrink', 'keep a counterexample as it was found'));
}
