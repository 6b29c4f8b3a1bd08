import { type Build, type Host, type HostedModel, modelNamed, WeftError } from '../sim/viewer.ts';

let current: Host = JSON.parse(document.getElementById('host')?.textContent ?? '');
let connected = true;

export function host(): Host {
  return current;
}

/** False while the server is away, and the page cannot know whether a file has changed. */
export function isConnected(): boolean {
  return connected;
}

export function hostedModel(key: string): HostedModel | undefined {
  return current.models.find((model) => model.key === key);
}

/** The host's key and code for a model. A name that the host did not list gets no code. */
export async function buildOf(written: string): Promise<Build & { key: string }> {
  const model = modelNamed(current, written);
  if (!model || !current.served) return { key: written, ...model };
  const { key } = model;
  const response = await fetch(`model?${new URLSearchParams({ key })}`).catch(() => {
    throw new WeftError('weft view has stopped, so the model cannot be loaded. Start it again.');
  });
  const build: Build = await response.json();
  // The answer may be ahead of the stream of changes.
  current = {
    ...current,
    models: current.models.map((it) => (it.key === key ? { ...it, version: build.version } : it)),
  };
  return { key, ...build };
}

/** The browser connects again by itself, so a server that is started anew on the same port is followed too. */
export function onHostChange(listener: () => void): void {
  if (!current.served) return;
  const changes = new EventSource('changes');
  changes.onmessage = ({ data }) => {
    [current, connected] = [JSON.parse(data), true];
    listener();
  };
  changes.onerror = () => {
    connected = false;
    listener();
  };
}
