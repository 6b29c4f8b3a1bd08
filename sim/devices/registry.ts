import { connections } from './connections/connections.ts';
import type { Call, Device } from './device.ts';
import { disk } from './disk/disk.ts';
import { host } from './host/host.ts';
import { ORIGIN } from './origin/origin.ts';
import { store } from './store/store.ts';

/** A new device goes here. Devices that share an actor act in this order. */
const LIST = [host, disk, ...ORIGIN, store, connections] as const;

type Listed = (typeof LIST)[number];
type Merged<TUnion> = (TUnion extends unknown ? (part: TUnion) => void : never) extends (all: infer TAll) => void
  ? TAll
  : never;

/** All that a process can ask of a device: a call, or a request that makes several. */
export type Request = Parameters<Listed['subject']>[0];
export type DeviceParams = Merged<Extract<Listed, { params: object }>['params']>;
/** What the devices hold after a program's `setup`. */
export type Seed = Merged<ReturnType<Extract<Listed, { save: object }>['save']>>;

export type AnyDevice = Device<object, Call, Call>;

export const DEVICES = LIST as readonly unknown[] as readonly AnyDevice[];
export const DEVICE_PARAMS: DeviceParams = Object.assign({}, ...DEVICES.map(({ params }) => params));
/** The default ids of the actors that hold the devices. */
export const DEVICE_ACTORS: readonly string[] = [...new Set(DEVICES.map(({ actor }) => actor))];

const BY_CALL = new Map(
  DEVICES.flatMap((device) => [...device.calls, ...Object.keys(device.routines ?? {})].map((name) => [name, device])),
);

export const isRequest = (ask: Call): ask is Request => BY_CALL.has(ask.call);

export const deviceOf = ({ call }: Call): AnyDevice => BY_CALL.get(call) as AnyDevice;

export const devicesOf = (actor: string | undefined): AnyDevice[] => DEVICES.filter((device) => device.actor === actor);
