import fs from 'node:fs';
import fsp from 'node:fs/promises';

const record = (n) => `${JSON.stringify({ n, pad: 'x'.repeat(3000) })}\n`;
export const seed = () => fsp.writeFile('log', '');
export const main = () => fsp.appendFile('log', record(1) + record(2));
export const verify = () =>
  fs
    .readFileSync('log', 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
