import { InputError } from '../model/input.ts';
import type { AnyModel } from '../model/model.ts';
import { editText } from './edit.ts';
import { migrate } from './migrations/migrate.ts';
import { parseScenario } from './parse.ts';
import { dataRenamings, nameRenamings, parameterRenamings, type Renaming } from './renamings.ts';
import { replay } from './replay.ts';

/** More replays than this do not make a clear repair. */
const MAX_TRIALS = 200;

interface Repaired {
  readonly text: string;
  /** Each renaming, in words. */
  readonly changes: readonly string[];
}

export type Repair = Repaired | { readonly refusal: string };

/** Why the text cannot be played to its end, as the renamings that might mend that; or how it comes out. */
async function trial(model: AnyModel, text: string): Promise<Renaming[] | { problem?: string }> {
  const scenario = migrate(parseScenario(text, 'The repaired scenario'), model);
  const renamings = parameterRenamings(model, scenario.params);
  if (renamings.length > 0 && scenario.expect?.refused === undefined) return renamings;
  try {
    const { problem, trace, fixed, violated } = await replay(model, scenario);
    const isStuck = fixed ? problem !== undefined && violated.length === 0 : trace?.failure !== undefined;
    if (!trace || !isStuck) return { problem };
    const { system, frames } = trace;
    const { steps = [] } = scenario;
    const at = frames.length - 1;
    if (fixed) return nameRenamings(system, steps);
    if (at === steps.length) return { problem };
    const names = nameRenamings(system, steps);
    return names.length > 0 ? names : dataRenamings(system, frames[at].vector, scenario, at);
  } catch (error) {
    // A value may not suit the parameter that it has been moved to.
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** The text of a scenario that is not as expected, with what the model has renamed, if there is just one way to read that. */
export async function repair(model: AnyModel, text: string): Promise<Repair> {
  const { expect } = parseScenario(text, 'The scenario');
  const tried = new Map<string, readonly string[]>([[text, []]]);
  const playable: (Repaired & { problem?: string })[] = [];
  for (const [version, changes] of tried) {
    if (tried.size > MAX_TRIALS) return { refusal: 'Too many repairs are possible.' };
    const outcome = await trial(model, version);
    if (!Array.isArray(outcome)) {
      if (changes.length > 0) playable.push({ text: version, changes, ...outcome });
      continue;
    }
    for (const { words, edits } of outcome) {
      const next = editText(version, edits);
      if (!tried.has(next)) tried.set(next, [...new Set([...changes, words])]);
    }
  }
  // That a violation comes back speaks for a repair. That none does is as true of a wrong one.
  const passing = playable.filter(({ problem }) => problem === undefined);
  const rivals = expect?.violates && passing.length > 0 ? passing : playable;
  const [first] = rivals;
  if (!first) return { refusal: 'No renaming repairs it.' };
  if (rivals.length > 1) {
    return {
      refusal: `It has no one clear repair:${rivals.map(({ changes }) => `\n  ${changes.join('; ')}`).join('')}`,
    };
  }
  if (first.problem === undefined) return { text: first.text, changes: first.changes };
  return { refusal: `It would still fail if ${first.changes.join(', and ')}. ${first.problem}` };
}
