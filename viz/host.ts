import { type Build, type Host, type HostedModel, type HostNews, modelNamed, WeftError } from '../sim/viewer.ts';

const POLL_MILLISECONDS = 500;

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
  // The answer may be ahead of the next news.
  current = {
    ...current,
    models: current.models.map((it) => (it.key === key ? { ...it, version: build.version } : it)),
  };
  return { key, ...build };
}

/**
 * Asks the server for news, again and again. A stream would hold one of the six connections that a browser allows
 * all of its tabs to one server. A server that is started anew on the same port is followed too.
 */
export async function onHostChange(listener: () => void): Promise<void> {
  let revision = '';
  while (current.served) {
    const news: HostNews | undefined = await fetch(`changes?${new URLSearchParams({ since: revision })}`)
      .then((response) => response.json())
      .catch(() => undefined);
    const hasChanged = connected !== (news !== undefined) || news?.host !== undefined;
    [current, connected, revision] = [news?.host ?? current, news !== undefined, news?.revision ?? ''];
    if (hasChanged) listener();
    await pause();
  }
}

/** A hidden tab's timers may wait for a minute, so coming into view ends the pause. */
function pause(): Promise<unknown> {
  return new Promise((resolve) => {
    setTimeout(resolve, POLL_MILLISECONDS);
    document.onvisibilitychange = resolve;
  });
}
