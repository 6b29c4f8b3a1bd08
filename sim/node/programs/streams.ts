/** The source of `node:stream` in the Node that runs Weft, by the name of each of its files. */
export function streamSources(): Record<string, string> {
  const natives = (process as { binding?(name: string): Record<string, string> }).binding?.('natives') ?? {};
  const isWanted = (name: string): boolean =>
    ['stream', 'stream/promises'].includes(name) || /^internal\/streams\/[^/]+$/.test(name);
  return Object.fromEntries(Object.entries(natives).filter(([name]) => isWanted(name)));
}
