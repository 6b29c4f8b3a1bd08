import type { ActorState, SystemState } from '../../../sim/index.ts';
import { type Replica, replicasIn, type Shapes } from '../replica/datatype.ts';
import { registrarMachine } from './registrar.ts';

// By value, because `matches` refuses a state that the chart of a fixed group lacks.
export const isAbsent = ({ value }: ActorState): boolean => value === 'away' || value === 'outside';

export const isJoining = ({ value }: ActorState): boolean => value === 'joining';

export const isPresent = (replica: ActorState): boolean => !isAbsent(replica) && !isJoining(replica);

export const presentIn = <T extends Shapes>(state: SystemState): Replica<T>[] => replicasIn<T>(state).filter(isPresent);

/** Whether the certifier counts on this replica: it has been let in, and is not being fenced off. */
export function isSeated(state: SystemState, { context: { settings } }: Replica): boolean {
  const { certified, proposed } = state.one(registrarMachine).context;
  return certified[settings.slot].member && proposed[settings.slot].member;
}
