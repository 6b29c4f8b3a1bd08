import { declare, Target } from '../events.ts';

const outcomes = new WeakMap<IDBRequest, { result: unknown; error: DOMException | null }>();

export class IDBRequest extends Target {
  readyState: IDBRequestReadyState = 'pending';
  source: object | null = null;
  transaction: Target | null = null;

  get result(): unknown {
    return outcomeOf(this)?.result;
  }

  get error(): DOMException | null | undefined {
    return outcomeOf(this)?.error;
  }
}

function outcomeOf(request: IDBRequest): ReturnType<typeof outcomes.get> {
  if (request.readyState === 'pending') throw new DOMException('The request has not finished.', 'InvalidStateError');
  return outcomes.get(request);
}

export class IDBOpenDBRequest extends IDBRequest {}

declare(IDBRequest, 'success error');
declare(IDBOpenDBRequest, 'blocked upgradeneeded');

export class IDBVersionChangeEvent extends Event {
  readonly oldVersion: number;
  readonly newVersion: number | null;

  constructor(type: string, init: IDBVersionChangeEventInit = {}) {
    super(type, init);
    this.oldVersion = init.oldVersion ?? 0;
    this.newVersion = init.newVersion ?? null;
  }
}

/** Gives a request its outcome, and returns the event that tells of it. */
export function settled(request: IDBRequest, result: unknown, error: DOMException | null = null): Event {
  outcomes.set(request, { result, error });
  request.readyState = 'done';
  return error ? new Event('error', { bubbles: true, cancelable: true }) : new Event('success');
}

export const abortError = (): DOMException => new DOMException('The transaction was aborted.', 'AbortError');
