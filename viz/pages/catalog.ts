import type { HostedScenario } from '../../sim/viewer.ts';
import { parseScenario } from '../../sim/viewer.ts';

/** The gallery leads with these, by kind. One that the page cannot play is left out. */
export const FEATURED: Readonly<Record<string, readonly string[]>> = {
  'A design': [
    'scenarios/marks/reanchor-straggler.json',
    'scenarios/marks/retention-roots-straggler.json',
    'scenarios/marks/compensation-lemma.json',
  ],
  'A race': [
    'scenarios/snapshots/deletes-a-fresh-snapshot.json',
    'scenarios/snapshots/two-sweepers-empty-the-directory.json',
    'scenarios/two-phase/early-commit.json',
  ],
  'Shipped code': [
    'scenarios/programs/steno-empties-its-file.json',
    'scenarios/programs/load-finds-no-document.json',
    'scenarios/loro/shallow-snapshot-in-flight.json',
    'scenarios/yjs/retype.json',
    'scenarios/automerge/bold-outlives-its-end.json',
  ],
  'A run that never gets there': [
    'scenarios/sweepers/both-yield.json',
    'scenarios/marks/silent-replica.json',
    'scenarios/snapshots/rotation-never-settles.json',
  ],
};

// The programs' scenarios need their packages, which the page does not carry. A server in a checkout adds them.
const texts = import.meta.glob<string>(['../../scenarios/**/*.json', '!../../scenarios/programs/**'], {
  eager: true,
  query: '?raw',
  import: 'default',
});

export function carriedScenarios(): HostedScenario[] {
  return Object.entries(texts).map(([path, text]) => {
    const file = path.slice('../../'.length);
    return { file, scenario: parseScenario(text, file), shipped: true };
  });
}
