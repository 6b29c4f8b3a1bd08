import type { Rules } from '../rules.ts';
import { type Decoded, isDecoded, type Seen } from '../verdicts.ts';
import { type Outcome, ownFile, type ProcessContext, rulesFor } from './context.ts';

/** Where a boot's evidence came from. */
export type Source = 'own-file' | 'survey';

/** There is no second choice: a file that the guard refuses means a full replay. */
function guarded(choice: Decoded | undefined, { adopts, log }: Rules): Outcome {
  if (!choice) return { adopted: null, refused: null };
  const { name, reading } = choice;
  return adopts(reading.cutoff, log) ? { adopted: { name, reading }, refused: null } : { adopted: null, refused: name };
}

function decideFrom(seen: readonly Seen[], source: Source, context: ProcessContext): Outcome {
  const rules = rulesFor(context);
  return guarded(source === 'own-file' ? seen.find(isDecoded) : rules.selector.pick(seen, ownFile(context)), rules);
}

export function decide(context: ProcessContext, source: Source): Outcome {
  return decideFrom(context.entries, source, context);
}

/** The same boot in the same history, had no file ever been deleted. Only a property asks. */
export function decideWithoutDeletions(context: ProcessContext, source: Source): Outcome {
  const deleted = context.ghost.deleted.map(({ name, body }) => ({ name, reading: body }));
  const own = deleted.filter(({ name }) => name === ownFile(context));
  if (own.length > 0 && rulesFor(context).selector.ownFirst) return decideFrom(own, 'own-file', context);
  return decideFrom([...context.entries, ...deleted], source, context);
}
