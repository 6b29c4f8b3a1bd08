// How far a request has got. A generator cannot be kept in a state, so a state keeps the answers that the request's calls
// have had, and its routine is run again over them.
import type { Answer, Call, Divisible, Failure, Routine, Yielded } from '../../devices/device.ts';
import { deviceOf } from '../../devices/registry.ts';

const PARTS = ' parts';

const isPart = (branch: string): boolean => branch.endsWith(PARTS);

/** The answers that a request's calls have had, for each of its branches that run side by side. */
export type Trails = Readonly<Record<string, readonly Answer[]>>;

export interface Progress {
  /** The calls that may be made next. None once the request has its answer. */
  readonly next: readonly { readonly branch: string; readonly call: Call; readonly order: number }[];
  readonly answer?: Answer;
  /** What the parts of a divisible call have just come to. */
  readonly gathered?: Answer;
}

function followParts({ whole, parts }: Divisible<Call>, trails: Trails, branch: string): Progress {
  const { next, answer } = follow(parts, trails, branch + PARTS);
  return { next: branch + PARTS in trails ? next : [{ branch, call: whole, order: 0 }, ...next], gathered: answer };
}

function follow(routine: Routine<Call>, trails: Trails, branch: string): Progress {
  const answers = (trails[branch] ?? []).values();
  let last: Answer = {};
  for (let turn = 0; ; turn++) {
    let step: IteratorResult<Yielded<Call>>;
    try {
      step = last.error ? routine.throw(last.error) : routine.next(last.value);
    } catch (error) {
      if (error instanceof Error) throw error;
      return { next: [], answer: { error: error as Failure } };
    }
    if (step.done) return { next: [], answer: step.value === undefined ? {} : { value: step.value } };
    if (Array.isArray(step.value)) {
      const branches: Progress[] = step.value.map((inner, index) =>
        follow(inner, trails, `${branch}.${turn}.${index}`),
      );
      const next = branches
        .filter((progress) => progress.next.length > 0)
        .flatMap((progress, order) => progress.next.map((one) => ({ ...one, order: one.order + order })));
      if (next.length > 0) return { next };
      last = branches.find(({ answer }) => answer?.error)?.answer ?? {};
    } else {
      const known = answers.next();
      if (!known.done) last = known.value;
      else if ('parts' in step.value) return followParts(step.value, trails, branch);
      else return { next: [{ branch, call: step.value, order: 0 }] };
    }
  }
}

function* single(call: Call): Routine<Call> {
  return yield call;
}

export function progressOf(request: Call, trails: Trails): Progress {
  return follow((deviceOf(request).routines?.[request.call] ?? single)(request), trails, '0');
}

export function withAnswer(request: Call, trails: Trails, branch: string, answer: Answer): Trails {
  const longer = { ...trails, [branch]: [...(trails[branch] ?? []), answer] };
  const gathered = isPart(branch) && progressOf(request, longer).gathered;
  if (!gathered) return longer;
  // The parts are forgotten, so both ways to one answer are one state.
  const { [branch]: _, ...others } = trails;
  return withAnswer(request, others, branch.slice(0, -PARTS.length), gathered);
}
