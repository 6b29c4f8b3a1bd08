import { WeftError } from '../sim/model/errors.ts';
import type { Change, Host } from '../sim/node/viewer/host.ts';

let current: Host = JSON.parse(document.getElementById('host')?.textContent ?? '');

export function host(): Host {
  return current;
}

/** The code that the host has for a model. A name that the host did not list gets none. */
export async function codeOf(key: string): Promise<string | undefined> {
  const model = [key, key.toLowerCase()].flatMap((name) => current.models.filter((it) => it.key === name)).at(0);
  if (!model || !current.served) return model?.code;
  const response = await fetch(`model?${new URLSearchParams({ key: model.key })}`).catch(() => {
    throw new WeftError('weft view has stopped, so the model cannot be loaded. Start it again.');
  });
  const { code, problem }: { code?: string; problem?: string } = await response.json();
  if (problem) throw new WeftError(problem);
  return code;
}

export function onHostChange(listener: (change: Change) => void): void {
  if (!current.served) return;
  new EventSource('changes').onmessage = ({ data }) => {
    const change: Change = JSON.parse(data);
    current = change.host;
    listener(change);
  };
}
