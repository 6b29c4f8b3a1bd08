import type { Scenario } from '../../sim/model/scenario.ts';
import { parseScenario } from '../../sim/scenario/parse.ts';

export interface Entry {
  readonly file: string;
  readonly scenario: Scenario;
}

/** The most telling scenarios, which the gallery shows first. */
export const FEATURED = [
  'scenarios/marks/reanchor-straggler.json',
  'scenarios/snapshots/deletes-a-fresh-snapshot.json',
  'scenarios/loro/shallow-snapshot-in-flight.json',
  'scenarios/marks/retention-roots-straggler.json',
  'scenarios/snapshots/two-sweepers-empty-the-directory.json',
  'scenarios/marks/compensation-lemma.json',
];

// The programs' scenarios need their packages, which the page does not carry.
const texts = import.meta.glob<string>(['../../scenarios/**/*.json', '!../../scenarios/programs/**'], {
  eager: true,
  query: '?raw',
  import: 'default',
});

export function shippedScenarios(): Entry[] {
  return Object.entries(texts).map(([path, text]) => {
    const file = path.slice('../../'.length);
    return { file, scenario: parseScenario(text, file) };
  });
}
