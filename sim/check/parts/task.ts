// One search, of a part or of the whole, from plain data to plain data. So it can run anywhere, and be saved.

import type { Audit } from '../../audit/audit.ts';
import { outlookOf } from '../../explore/search/outlook/outlook.ts';
import { type Proof, Prover } from '../../explore/search/prove.ts';
import type { Reduction } from '../../explore/search/reductions.ts';
import type { Dealt } from '../../explore/search/space/ledger.ts';
import { Limits, Stopped } from '../../explore/search/space/limits.ts';
import type { Part } from '../../explore/search/space/part.ts';
import { coverageOf } from '../../kernel/coverage/coverage.ts';
import type { Coverage } from '../../kernel/coverage/record.ts';
import type { Configuration } from '../../model/configure.ts';
import { isWeftError, type ModelError } from '../../model/errors.ts';
import type { Bound, Control, Outlook, ReductionReport } from '../../model/report.ts';
import type { Step } from '../../model/scenario.ts';
import type { Failure } from '../../trace/counterexample.ts';
import { Divided, Divider, type Division, type Sizes } from './divider.ts';

export interface PartTask {
  readonly judged: readonly string[];
  readonly reduction: Reduction;
  readonly part: Part;
  /** After `work`, the search may end with a division in place of a result. */
  readonly divide?: { readonly into: number | 'auto'; readonly work: number; readonly sizes: Sizes };
  /** Looks only for a counterexample that is no deeper than this, and proves nothing. */
  readonly horizon?: number;
  readonly maxStates?: number;
  readonly maxDepth?: number;
}

export interface PartResult {
  readonly states: number;
  readonly transitions: number;
  readonly depth: number;
  readonly largestGroup?: number;
  readonly reduction: ReductionReport;
  readonly proven: readonly string[];
  readonly witnessed: readonly string[];
  readonly cutOff: readonly (readonly [constraint: string, states: number])[];
  readonly notes: readonly string[];
  readonly failure?: Failure;
  readonly stopped?: { readonly bound: Bound; readonly message: string };
  readonly outlook?: Outlook;
  /** Why a search that was asked to divide did not. */
  readonly whyWhole?: string;
  /** Absent after a failure. */
  readonly coverage?: Coverage;
  readonly dealt?: Dealt;
}

export type PartAnswer =
  | { readonly result: PartResult }
  | { readonly division: Division; readonly reduction: ReductionReport }
  /** The parts' results cannot be put together, for this reason. */
  | { readonly whyWhole: string }
  | { readonly error: { readonly name: string; readonly message: string; readonly steps?: readonly Step[] } };

/** The reason of an abort after which nobody will read the answer. */
export const OBSOLETE = 'obsolete';

/** Whether an answer would be the same another time, and so is worth keeping. */
export const isFinal = (answer: PartAnswer): boolean =>
  !('error' in answer || ('result' in answer && answer.result.stopped));

async function resultOf(
  proof: Proof,
  configuration: Configuration,
  task: PartTask,
  signal: AbortSignal | undefined,
): Promise<PartResult> {
  const { search, judge, failure, reduction, notes } = proof;
  const proven = [...proof.proven];
  const stopped = task.horizon !== undefined && proof.stopped?.bound === 'max-depth' ? undefined : proof.stopped;
  return {
    states: search.store.size - search.unstarted,
    transitions: Math.max(search.store.offered - 1, 0),
    depth: search.depth,
    largestGroup: search.space.largestGroup,
    reduction,
    proven,
    witnessed: [...search.witnessed],
    cutOff: [...search.cutOff],
    notes,
    failure,
    ...(task.part.length > 0 && { dealt: search.space.ledger.dealt }),
    ...(!failure && { coverage: coverageOf(judge, configuration) }),
    ...(stopped && { stopped: { bound: stopped.bound, message: stopped.message } }),
    // Last, as it takes steps that the search did not.
    ...(stopped && signal?.reason !== OBSOLETE && { outlook: await outlookOf(search, stopped.bound) }),
  };
}

/** With a prover that has been made for the task. What a model throws is thrown. */
export async function searchWith(prover: Prover, task: PartTask, limits: Limits): Promise<PartAnswer> {
  const { part, divide, horizon } = task;
  const reviewer = divide && new Divider(divide.into, divide.work, divide.sizes, limits);
  try {
    const proof = await prover.prove({ part, reviewer, horizon });
    if (proof.failure) prover.vet(proof.failure);
    const isComplete = !proof.failure && !proof.stopped;
    // Whoever names a number of parts gets them, however small the search.
    if (isComplete && typeof divide?.into === 'number') {
      await reviewer?.review(proof.search).catch((error) => error instanceof Stopped || Promise.reject(error));
    }
    return {
      result: {
        ...(await resultOf(proof, prover.configuration, task, limits.options.signal)),
        whyWhole: reviewer?.whyWhole,
      },
    };
  } catch (error) {
    if (!(error instanceof Divided)) throw error;
    prover.vet({ steps: [] });
    return { division: error.division, reduction: prover.reductionReport };
  }
}

function answerTo(error: unknown): PartAnswer {
  if (!isWeftError(error)) throw error;
  return { error: { name: error.name, message: error.message, steps: (error as ModelError).steps } };
}

export async function searchPart(
  configuration: Configuration,
  task: PartTask,
  control: Control & { maxMemoryMB?: number },
  audit: Audit,
): Promise<PartAnswer> {
  const judged = configuration.properties.filter(({ name }) => task.judged.includes(name));
  const limits = new Limits({ ...control, maxStates: task.maxStates, maxDepth: task.maxDepth });
  try {
    const prover = new Prover({ ...configuration, judged }, task.reduction, limits, audit);
    limits.cutShort = prover.cutShort.bind(prover);
    return await searchWith(prover, task, limits);
  } catch (error) {
    return answerTo(error);
  }
}
