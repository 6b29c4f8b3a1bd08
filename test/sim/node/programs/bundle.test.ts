import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { bundleProgram } from '../../../../sim/node/programs/bundle.ts';
import { outcomes, written } from '../../actors/process/harness.ts';

const bundled = (files) => bundleProgram(fileURLToPath(written(files)));

test('a bundle carries the files that a module names beside itself, but no hidden one', async () => {
  const { assets } = await bundled({
    'app.cjs': `const { join } = require('path');
      exports.all = [join(__dirname, 'data', 'a.txt'), __dirname + '/b.txt', \`\${__dirname}/c.txt\`, join(__dirname, '.env')];`,
    ...Object.fromEntries(['data/a.txt', 'b.txt', 'c.txt', '.env', 'other.txt'].map((name) => [name, 'text'])),
  });
  expect(Object.keys(assets).sort()).toEqual(['/program/b.txt', '/program/c.txt', '/program/data/a.txt']);
});

test('what only looks like an import, in a string, a comment or a method, is not one', async () => {
  const { modules } = await bundled(`// import 'nowhere'
    export const main = (lazy) => ["require('nowhere')", lazy.require('nowhere')];`);
  expect(modules.map(({ targets }) => targets)).toEqual([{ import: {}, require: {} }]);
});

test('TypeScript has the paths of its tsconfig.json, and the names of CommonJS unless its package is of modules', async () => {
  const files = (type) => ({
    'app.ts': "import { n } from '@/n'; export const main = () => [n, typeof __dirname];",
    'lib/n.ts': 'export const n: number = 1;',
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./lib/*"] } } }',
    'package.json': JSON.stringify({ type }),
  });
  expect(await outcomes(files('module'))).toEqual([[1, 'undefined']]);
  expect(await outcomes(files('commonjs'))).toEqual([[1, 'string']]);
});
