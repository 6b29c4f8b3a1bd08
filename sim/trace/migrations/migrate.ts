// A scenario that any release saved must keep its outcome, although models change. So every scenario from outside
// passes through `migrate` once its model is loaded, and the rest of Weft knows only today's format and today's models.
//
// A migration needs the model because a scenario names a user's model by its path, which does not say whether it was
// built with the kit or with anything else whose defaults have changed. To add one, write a function from scenario to
// scenario that leaves alone what it does not concern, and list it under the last format that had the old behaviour.
import type { AnyModel } from '../../model/model.ts';
import { SCENARIO_FORMAT, type Scenario } from '../../model/scenario.ts';
import { FROM_FORMAT_1, type Migration } from './from-format-1.ts';

/** What takes a scenario from each format to the next, starting with format 1. */
const MIGRATIONS: readonly (readonly Migration[])[] = [FROM_FORMAT_1];

/** A valid scenario in today's format. One without a `format` has format 1, in which that field could be left out. */
export function migrate(scenario: Scenario, model: AnyModel): Scenario {
  const due = MIGRATIONS.slice((scenario.format ?? 1) - 1).flat();
  return { ...due.reduce((migrated, migration) => migration(migrated, model), scenario), format: SCENARIO_FORMAT };
}
