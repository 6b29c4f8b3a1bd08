import type { StepRecord } from '../../sim/index.ts';
import { describeStep } from '../marks/describe.ts';
import { describeProcessStep } from '../snapshots/describe.ts';
import { isCall } from '../snapshots/process/requests.ts';
import { payloadOf, writeActor } from './device.ts';
import type { DeviceEvent, WorkspaceContext } from './replica.ts';

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

/** What a process's last step did to its replica. */
function sequel({ calls, before, after }: StepRecord): string {
  const news = calls.find(({ event }) => event.type === 'booted' || event.type === 'published');
  if (!news) return '';
  const [old, now] = [before, after].map((state) => (state.actor(news.to).context as WorkspaceContext).device.journal);
  const event = news.event as DeviceEvent;
  if (event.type !== 'booted') return old === now ? '' : `. ${news.to} cuts its log behind the snapshot`;
  if (!event.from) return `. ${news.to} is up, by a full replay of ${count(now.ops.length, 'op')}`;
  const { epoch } = payloadOf(event.from.reading);
  return `. ${news.to} is up, from ${event.from.name}${epoch > 0 ? `, compacted at cut ${epoch}` : ''}`;
}

export function describe(record: StepRecord): string | undefined {
  const { actor, do: action } = record.step;
  if (isCall(action)) return describeProcessStep(record) + sequel(record);
  switch (action) {
    case 'snapshot':
      return `${actor} hands a snapshot of its state to its writer`;
    case 'sweep':
      return `Another process on ${actor}'s device begins a sweep`;
    case 'rotate': {
      const { settings, device } = record.after.actor(actor).context as WorkspaceContext;
      return `${actor} will come back as actor ${writeActor(settings.slot, device.generation)}`;
    }
    default:
      return describeStep(record);
  }
}
