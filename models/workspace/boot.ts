import { withOp } from '../kit/protocol/durable.ts';
import { type Durable, settle, startingDurable } from '../marks/protocol/durable.ts';
import { rulesOf, type Settings } from '../marks/protocol/settings.ts';
import { beyond, type Device, type Payload } from './device.ts';
import { deviceRules } from './rules.ts';

/**
 * A replica's memory, from its device alone. Without a snapshot this is a full replay.
 * All ops may go in before any certificate, since a certificate leaves those outside its cut in the log.
 */
export function restore(settings: Settings, device: Device, snapshot: Payload | null): Durable {
  const start: Durable = { ...startingDurable(settings), ...snapshot };
  const reported = Math.max(device.journal.reported, start.epoch);
  const { ops, certificates } = beyond(device.journal, start);
  const restored = certificates.reduce(
    (durable, certificate) => settle(durable, certificate, rulesOf(settings).compaction).durable,
    ops.reduce<Durable>(withOp, { ...start, reported }),
  );
  return { ...restored, clock: deviceRules(device.flaws).clockAfterBoot(restored, settings.replicas) };
}
