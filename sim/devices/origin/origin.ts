// What the tabs of one host share: channels, Web Locks, localStorage and IndexedDB, each a device. They are in the actor
// of the host and its disk, as they take part in a power loss. A device here only keeps data and decides who goes next.
// The objects that a program sees are in actors/process/browser.
import { type ChannelsContext, channels } from './channels.ts';
import { type DatabasesContext, databases } from './databases.ts';
import { type ItemsContext, localStorage } from './local-storage.ts';
import { type LocksContext, locks } from './locks.ts';

export type OriginContext = ChannelsContext & LocksContext & ItemsContext & DatabasesContext;

export const ORIGIN = [channels, locks, localStorage, databases] as const;
