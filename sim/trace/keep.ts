import { WeftError } from '../model/errors.ts';
import type { Params } from '../model/model.ts';
import { type Edit, editText } from './edit.ts';
import { parseScenario } from './parse.ts';

export interface Keeping {
  /** The properties to judge. Defaults to those that the scenario names. */
  readonly only?: readonly string[];
  /** The parameters that the fix changes. */
  readonly params?: Params;
  readonly follows?: number;
  /** The model's name or path, if the file moves. */
  readonly model?: string;
}

/** A counterexample's text as that of a fixed scenario. Its steps stay as they are, to show the flaw if it returns. */
export function keptAsFixed(text: string, source: string, { only, params = {}, follows, model }: Keeping): string {
  const scenario = parseScenario(text, source);
  const { expect = {}, judge = [] } = scenario;
  const fixed = only ?? expect.fixed ?? (expect.violates ? [expect.violates] : judge);
  if (!scenario.steps) throw new WeftError(`${source}: It has no "steps" to follow.`);
  if (fixed.length === 0) throw new WeftError(`${source}: It expects no violation. Name a property with --only.`);
  const least = follows ?? expect.follows;
  const edits: Edit[] = [
    ...(scenario.params
      ? Object.entries(params).map(([name, value]) => ({ path: ['params', name], value }))
      : Object.keys(params).length > 0
        ? [{ path: ['params'], value: params }]
        : []),
    ...(model === undefined ? [] : [{ path: ['model'], value: model }]),
    ...(scenario.expect ? [] : [{ path: ['expect'], value: {} }]),
    { path: ['expect', 'final'], remove: true },
    expect.fixed ? { path: ['expect', 'violates'], remove: true } : { path: ['expect', 'violates'], key: 'fixed' },
    { path: ['expect', 'fixed'], value: fixed },
    ...(least === undefined ? [] : [{ path: ['expect', 'follows'], value: least }]),
  ];
  return edits.reduce((edited, edit) => editText(edited, [edit]), text);
}
