import {
  type Answer,
  always,
  happens,
  leadsTo,
  never,
  type Property,
  type SystemState,
  sometimes,
} from '../../../sim/index.ts';
import { listText } from '../common/words.ts';
import { isSeated, presentIn } from './presence.ts';
import { registrarMachine } from './registrar.ts';

function cutsAreComplete(state: SystemState): Answer {
  const { waitingFor, follows } = state.one(registrarMachine).context;
  const members = presentIn(state).filter((replica) => isSeated(state, replica));
  if (members.length === 0) return true;
  if (waitingFor.length > 0) return `The certifier still waits for ${listText(waitingFor)}.`;
  return state.budgetLeft('cuts') === 0 && members.every(({ context }) => context.durable.epoch === follows);
}

interface Scope {
  readonly replicas: number;
  readonly joins: number;
  readonly leaves: number;
  readonly cuts: number;
  readonly flaws: readonly string[];
}

/** `edits` and `collects` say whether the scope has an edit that an absent replica can make, and garbage to collect. */
export function membershipProperties(
  scope: Scope,
  { edits, collects }: { edits: boolean; collects: boolean },
): Property[] {
  const { replicas, joins, leaves, cuts, flaws } = scope;
  if (joins + leaves === 0) return [];
  const fences = leaves > 0 && cuts > 0 && replicas + joins > 1 && !flaws.includes('never-fence');
  const witness = (name: string, description: string, allowed: boolean): Property[] =>
    allowed ? [sometimes(name, happens(name), { description })] : [];
  return [
    always('no-edit-lost', never('edit-lost'), {
      description: 'Each edit of a replica that rejoins is either in its snapshot or handed back, and not both.',
    }),
    leadsTo('cuts-complete', () => true, cutsAreComplete, {
      description: 'Every cut is applied by the members that are present, even if the others never return.',
      optIn: true,
    }),
    ...witness('replica-joined', 'A new replica starts from a snapshot.', joins > 0),
    ...witness('replica-rejoined', 'A fenced replica comes back from a snapshot.', fences),
    ...witness(
      'edit-handed-back',
      'An edit beyond the fence goes back to its user.',
      fences && edits && !flaws.includes('no-hand-back'),
    ),
    ...witness('collected-while-away', 'A cut collects garbage without a fenced replica.', fences && collects),
  ];
}
