// xstate names an invoke with no id, and a delayed transition, after its state: `0.(machine).saving`, `100.door.open`.
const GENERATED = /^([^.]+)\.(?:[^.\d][^.]*\.(.+)|([^.\d][^.]*))$/;

function partsOf(id: string): { prefix: string; state: string } | undefined {
  const [, prefix, path, stateId] = GENERATED.exec(id) ?? [];
  return prefix === undefined ? undefined : { prefix, state: path ?? stateId };
}

/** An invoke with no id goes by the state that makes it, and a number if it is not that state's first. */
function unnamedInvoke(id: string): string | undefined {
  const parts = partsOf(id);
  if (!parts || !/^\d+$/.test(parts.prefix)) return undefined;
  return parts.prefix === '0' ? parts.state : `${parts.state}[${parts.prefix}]`;
}

/** An actor or one of its children, for people. Steps keep the real address. */
export function spellAddress(address: string): string {
  const [actor, ...children] = address.split('/');
  return [actor, ...children.map((id) => unnamedInvoke(id) ?? id)].join('/');
}

/** The invoke at `address` below `actor`, named with the machine that has made it. */
export function spellInvoke(actor: string, address: string): string {
  const owners = [actor, ...address.split('/')];
  const id = owners.pop() as string;
  const state = unnamedInvoke(id);
  return `${spellAddress(owners.join('/'))}'s invoke ${state === undefined ? id : `in ${state}`}`;
}

/** The timer of an `after`. Its delay is a number, or the name of one. */
export function spellDelay(id: string): string {
  const parts = partsOf(id);
  if (!parts) return id;
  return `${/^\d+$/.test(parts.prefix) ? `of ${parts.prefix} ms` : parts.prefix} in ${parts.state}`;
}
