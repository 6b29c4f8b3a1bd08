import { enqueueActions } from 'xstate';
import { call } from '../../sim/index.ts';
import type { ProcessContext, Role } from '../snapshots/process/context.ts';
import { type ProcessMachine, processesOf } from '../snapshots/process/machine.ts';
import type { WorkspaceParams } from './params.ts';
import type { DeviceEvent } from './replica.ts';

/** The machine of `snapshots` for this role. At its end it tells `replica` the news, if any, and waits for another job. */
export function hosted(
  { coverageBoot }: WorkspaceParams,
  role: Role,
  replica: string,
  news?: (context: ProcessContext) => DeviceEvent,
): ProcessMachine {
  return processesOf({ coverageBoot })[role].provide({
    actions: {
      report: enqueueActions(({ context, enqueue }) => {
        if (news) enqueue.emit(call(replica, news(context)));
        enqueue('forgetJob');
      }),
    },
  });
}

export function published({ job }: ProcessContext): DeviceEvent {
  if (!job?.write) throw new Error('A writer ended without a job');
  return { type: 'published', snapshot: job.write.body };
}

export function booted({ outcome }: ProcessContext): DeviceEvent {
  return { type: 'booted', from: outcome?.adopted ?? null };
}
