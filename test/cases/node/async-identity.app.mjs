import fsp from 'node:fs/promises';

const run = (task) => (task[Symbol.toStringTag] === 'AsyncFunction' ? task() : new Promise((resolve) => task(resolve)));
export const main = () => run(async () => fsp.writeFile('done', ''));
