import type { Runtime, Session } from 'node:inspector';

const SIM_FOLDER = import.meta.url?.replace(/^file:\/\/|search\/[^/]*$/g, '');
const BRIDGE = 'weft.closures';

export type Variables = Record<string, unknown>;
export type Code = (...given: never[]) => unknown;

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
    const bridge: { code: Code; scopes: Variables[] } = { code, scopes: [] };
    const bridged = `globalThis[Symbol.for('${BRIDGE}')]`;
    const internalsOf = (objectId?: string): Runtime.GetPropertiesReturnType =>
      this.post('Runtime.getProperties', { objectId, ownProperties: true });
    Reflect.set(globalThis, Symbol.for(BRIDGE), bridge);
    try {
      const { result } = this.post<Runtime.EvaluateReturnType>('Runtime.evaluate', {
        expression: `${bridged}.code`,
        objectGroup: BRIDGE,
      });
      const internal = new Map(
        internalsOf(result.objectId).internalProperties?.map(({ name, value }) => [name, value]),
      );
      if (!this.isOwn(internal.get('[[FunctionLocation]]')?.value?.scriptId)) return undefined;
      // The last scope is the global one.
      const functionDeclaration = `function () { ${bridged}.scopes = Array.from(this, (scope) => scope.object).slice(0, -1); }`;
      this.post('Runtime.callFunctionOn', { objectId: internal.get('[[Scopes]]')?.objectId, functionDeclaration });
      return Object.assign({}, ...bridge.scopes.toReversed());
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
