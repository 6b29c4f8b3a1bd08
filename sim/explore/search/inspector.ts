import type { Runtime, Session } from 'node:inspector';

const SIM_FOLDER = import.meta.url?.replace(/^file:\/\/|explore\/search\/[^/]*$/g, '');
const BRIDGE = 'weft.closures';

export type Variables = Record<string, unknown>;
export type Code = (...given: never[]) => unknown;

type Properties = Runtime.GetPropertiesReturnType & { privateProperties?: Runtime.InternalPropertyDescriptor[] };
/** Evaluates `expression` with the handle's object as `this`. */
type Fetch = (handle: Runtime.RemoteObject | undefined, expression: string) => unknown;

/** By script id, whether it is a file of the model's own. Listing the scripts is slow, so this is kept. */
const ownScripts = new Map<string, boolean>();

/** Talks to the inspector of this very thread, which answers at once. */
export class Inspector {
  private readonly session: Session;

  constructor(session: Session) {
    this.session = session;
    session.connect();
    session.on('Debugger.scriptParsed', ({ params: { scriptId, url } }) => {
      const foreign = url === '' || url.startsWith('node:') || /node_modules/.test(url) || url.includes(SIM_FOLDER);
      ownScripts.set(scriptId, !foreign);
    });
  }

  private isOwn(scriptId: string | undefined): boolean {
    if (scriptId === undefined) return false;
    if (!ownScripts.has(scriptId)) {
      ownScripts.set(scriptId, false);
      this.post('Debugger.enable');
      this.post('Debugger.disable');
    }
    return ownScripts.get(scriptId) === true;
  }

  /** Undefined where there is none, as in a browser. */
  static open(): Inspector | undefined {
    if (typeof process === 'undefined' || !process.getBuiltinModule || !process.features.inspector) return undefined;
    return new Inspector(new (process.getBuiltinModule('node:inspector').Session)());
  }

  close(): void {
    this.session.disconnect();
  }

  /** The variables that a function of the model's own files has closed over. Undefined for a library's. */
  variablesOf(code: Code): Variables | undefined {
    return this.opening(code, ({ internalProperties = [] }, fetch) => {
      const internal = new Map(internalProperties.map(({ name, value }) => [name, value]));
      if (!this.isOwn(internal.get('[[FunctionLocation]]')?.value?.scriptId)) return undefined;
      // The last scope is the global one.
      const scopes = fetch(internal.get('[[Scopes]]'), 'Array.from(this, (scope) => scope.object).slice(0, -1)');
      return Object.assign({}, ...(scopes as Variables[]).toReversed());
    });
  }

  /** Its `#fields`. */
  privateFieldsOf(instance: object): Variables {
    return this.opening(instance, ({ privateProperties = [] }, fetch) =>
      Object.fromEntries(privateProperties.map(({ name, value }) => [name, fetch(value, 'this')])),
    );
  }

  /** The inspector deals in handles. Real objects go to it and come back by way of a global. */
  private opening<TResult>(target: object, read: (properties: Properties, fetch: Fetch) => TResult): TResult {
    const bridge: { held: unknown } = { held: target };
    const held = `globalThis[Symbol.for('${BRIDGE}')].held`;
    const fetch: Fetch = (handle, expression) => {
      if (!handle?.objectId) return handle?.unserializableValue ?? handle?.value;
      const functionDeclaration = `function () { ${held} = ${expression}; }`;
      this.post('Runtime.callFunctionOn', { objectId: handle.objectId, functionDeclaration });
      return bridge.held;
    };
    Reflect.set(globalThis, Symbol.for(BRIDGE), bridge);
    try {
      const { result } = this.post<Runtime.EvaluateReturnType>('Runtime.evaluate', {
        expression: held,
        objectGroup: BRIDGE,
      });
      return read(this.post('Runtime.getProperties', { objectId: result.objectId, ownProperties: true }), fetch);
    } finally {
      Reflect.deleteProperty(globalThis, Symbol.for(BRIDGE));
      this.post('Runtime.releaseObjectGroup', { objectGroup: BRIDGE });
    }
  }

  private post<TResult>(method: string, params: object = {}): TResult {
    let answer: unknown;
    this.session.post(method, params, (_, result) => {
      answer = result;
    });
    return (answer ?? { result: {} }) as TResult;
  }
}
