// A program model may have several hosts. Each has actors of its own for its devices, named like `disk@phone`. The host
// of the processes that name none has the plain ids, such as `disk`.
import type { CustomActor } from '../model/actor.ts';
import { deviceActor } from './actor.ts';
import { host as hostDevice } from './host/host.ts';
import { DEVICE_ACTORS, devicesOf, type Seed } from './registry.ts';

/** Undefined is the default host. */
export type HostName = string | undefined;

function idOn(host: HostName, kind: string): string {
  return host === undefined || devicesOf(kind).some(({ spansHosts }) => spansHosts) ? kind : `${kind}@${host}`;
}

/** The host of a device's actor. */
export const hostOf = (id: string): HostName => id.split('@')[1];

/** The options that put a process on a host. */
export const placedOn = (host: HostName): Record<string, string> =>
  Object.fromEntries(DEVICE_ACTORS.map((kind) => [kind, idOn(host, kind)]));

/** The actors of all the hosts' devices. `seed` is what `setup` has left on the host `seeded`. */
export function hostActors(
  hosts: readonly HostName[],
  params: object,
  seed: Partial<Seed>,
  seeded: HostName,
): Record<string, CustomActor> {
  const actors = hosts.flatMap((host) => {
    const otherHosts = hosts.filter((other) => other !== host).map((other) => idOn(other, hostDevice.actor));
    const options = { ...(host === seeded && seed), ...params, now: seed.volume?.savedAt, hostName: host, otherHosts };
    return DEVICE_ACTORS.map((kind) => [idOn(host, kind), deviceActor(kind, options)]);
  });
  return Object.fromEntries(actors);
}
