import fs from 'node:fs/promises';

function* pending(queue) {
  yield* queue;
}
export const seed = () => fs.writeFile('/keep', 'x');
export async function main() {
  const first = pending(['erase']).next().value;
  if (first === 'erase') await fs.unlink('/keep');
}
export const verify = () => fs.access('/keep');
