import fsp from 'node:fs/promises';

export const publish = () => fsp.mkdir('ready');
export const look = () =>
  fsp.stat('ready').then(
    () => true,
    () => false,
  );
