// Shows the audit the variables of a model's functions, through the inspector of this very thread, which answers at once.
// Importing this file hands it in.
import { type Runtime, Session } from 'node:inspector';
import { fileURLToPath } from 'node:url';
import { type Code, type Reading, useCodeReader, type Variables } from '../kernel/code-reader.ts';
import { usesIn } from './variable-uses.ts';

const BRIDGE = 'weft.closures';
const WEFT_FOLDERS = ['../', '../../models/'].map((folder) => fileURLToPath(new URL(folder, import.meta.url)));
const ENGINE_PACKAGE = /node_modules[/\\](weft-testbed|xstate|zod)[/\\]/;

type Origin = 'model' | 'package' | 'engine';
type Properties = Runtime.GetPropertiesReturnType & { privateProperties?: Runtime.InternalPropertyDescriptor[] };
/** Evaluates `expression` with the handle's object as `this`. */
type Fetch = (handle: Runtime.RemoteObject | undefined, expression: string) => unknown;

/** By script id. Listing the scripts is slow, and so is reading a function, so both are kept. */
const origins = new Map<string, Origin>();
const readings = new WeakMap<Code, Reading | undefined>();

function originOf(url: string): Origin {
  const path = url.startsWith('file:') ? fileURLToPath(url) : url;
  const isWeft = WEFT_FOLDERS.some((folder) => path.startsWith(folder));
  if (isWeft || path === '' || path.startsWith('node:') || ENGINE_PACKAGE.test(path)) return 'engine';
  return path.includes('node_modules') ? 'package' : 'model';
}

const session = new Session();
session.on('Debugger.scriptParsed', ({ params }) => origins.set(params.scriptId, originOf(params.url)));
let isConnected = false;

function post<TResult>(method: string, params: object = {}): TResult {
  let answer: unknown;
  if (!isConnected) {
    session.connect();
    // A walk of the closures is synchronous, so this comes after the whole of it.
    queueMicrotask(() => {
      session.disconnect();
      isConnected = false;
    });
  }
  isConnected = true;
  session.post(method, params, (_, result) => {
    answer = result;
  });
  return (answer ?? { result: {} }) as TResult;
}

/** The inspector deals in handles. Real objects go to it and come back by way of a global. */
function opening<TResult>(target: object, read: (properties: Properties, fetch: Fetch) => TResult): TResult {
  const bridge: { held: unknown } = { held: target };
  const held = `globalThis[Symbol.for('${BRIDGE}')].held`;
  const fetch: Fetch = (handle, expression) => {
    if (!handle?.objectId) return handle?.unserializableValue ?? handle?.value;
    const functionDeclaration = `function () { ${held} = ${expression}; }`;
    post('Runtime.callFunctionOn', { objectId: handle.objectId, functionDeclaration });
    return bridge.held;
  };
  Reflect.set(globalThis, Symbol.for(BRIDGE), bridge);
  try {
    const { result } = post<Runtime.EvaluateReturnType>('Runtime.evaluate', { expression: held });
    return read(post('Runtime.getProperties', { objectId: result.objectId, ownProperties: true }), fetch);
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(BRIDGE));
  }
}

const internal = ({ internalProperties = [] }: Properties, name: string): Runtime.RemoteObject | undefined =>
  internalProperties.find((property) => property.name === name)?.value;

function variablesIn(properties: Properties, fetch: Fetch): Variables {
  // The last scope is the global one.
  const scopes = fetch(internal(properties, '[[Scopes]]'), 'Array.from(this, (scope) => scope.object).slice(0, -1)');
  return Object.assign(Object.create(null), ...((scopes ?? []) as Variables[]).toReversed());
}

function readingOf(code: Code): Reading | undefined {
  return opening(code, (properties, fetch) => {
    const scriptId: string | undefined = internal(properties, '[[FunctionLocation]]')?.value?.scriptId;
    if (scriptId === undefined) return undefined;
    if (!origins.has(scriptId)) {
      origins.set(scriptId, 'engine');
      post('Debugger.enable');
      post('Debugger.disable');
    }
    const origin = origins.get(scriptId);
    const uses = origin === 'engine' ? undefined : usesIn(Function.prototype.toString.call(code));
    return uses && { ...uses, isPackage: origin === 'package', variables: variablesIn(properties, fetch) };
  });
}

useCodeReader({
  read: (code) => (readings.has(code) ? readings.get(code) : readings.set(code, readingOf(code)).get(code)),
  variablesOf: (code) => opening(code, variablesIn),
  privateFieldsOf: (instance) =>
    opening(instance, ({ privateProperties = [] }, fetch) =>
      Object.fromEntries(privateProperties.map(({ name, value }) => [name, fetch(value, 'this')])),
    ),
});
