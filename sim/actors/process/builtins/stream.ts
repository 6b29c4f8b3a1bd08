// `node:stream` is readable-stream, Node's own port of it. It is compiled as a program's code is, and each instance that
// asks for it runs it.
import type { Exports } from '../runtime/bundle.ts';
import { compiledScript } from '../runtime/helpers.ts';
import type { Realm } from '../runtime/realm.ts';

export function stream(realm: Realm): Exports {
  const module = { exports: {} as Record<string, Exports> };
  // With a slash at the end, it asks for npm's port of a module.
  const require = (name: string): Exports => realm.require(name.replace(/\/$/, ''));
  compiledScript(realm.code.streams, ['module', 'require'])(undefined, module, require)();
  // The port has these only in name.
  for (const Class of ['Readable', 'Writable', 'Duplex']) {
    for (const name of ['fromWeb', 'toWeb']) delete module.exports[Class][name];
  }
  return module.exports;
}
