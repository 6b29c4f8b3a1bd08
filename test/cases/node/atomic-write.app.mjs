import fs from 'node:fs';
import fsp from 'node:fs/promises';

export const seed = () => fsp.writeFile('log', '');
export const main = () => fs.appendFileSync('log', `${JSON.stringify({ pad: 'x'.repeat(20_000) })}\n`);
export const tail = () =>
  void fs
    .readFileSync('log', 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
