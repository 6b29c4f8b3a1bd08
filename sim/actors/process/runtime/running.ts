// Instances run one at a time, and never inside each other's code. So a stand-in that keeps no state, such as the class
// Promise, is made once for all of them, and asks here which one it is working for.
import type { Realm } from './realm.ts';

let current: Realm | undefined;

export const running = (): Realm => current as Realm;

export function setRunning(realm: Realm | undefined): void {
  current = realm;
}
