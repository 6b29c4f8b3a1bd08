import {
  type ActorSpec,
  defineModel,
  type Model,
  type SystemSpec,
  unordered,
  WeftError,
  type Workload,
} from '../../sim/index.ts';
import { annotateReplicas } from '../kit/model/annotate.ts';
import { CERTIFIER, certifierActor } from '../kit/protocol/certifier.ts';
import { replicaNames } from '../kit/protocol/vector.ts';
import type { Adapter } from './adapters/adapter.ts';
import { startingContexts } from './context.ts';
import { describeStep } from './describe.ts';
import { Documents } from './documents.ts';
import { editChoices } from './edits.ts';
import { labelOf, type Message } from './messages.ts';
import { type LibraryInput, type LibraryParams, libraryParams, presets, simplerParams } from './params.ts';
import { propertiesOf } from './properties.ts';
import { accepts, type ReplicaMachine, replicaMachine } from './replica.ts';
import { rulesOf } from './rules.ts';
import { libraryView } from './view.ts';

export interface Library<TDocument> {
  name: string;
  description?: string;
  /** The npm package to suggest when `load` cannot find it. */
  package?: string;
  /** Runs once, and only when the model is used. */
  load(): Adapter<TDocument> | Promise<Adapter<TDocument>>;
}

function systemOf(machine: ReplicaMachine, documents: Documents, params: LibraryParams): SystemSpec {
  const { edits, cuts, faults, faultBudget } = params;
  const ids = replicaNames(params.replicas);
  const allowance = (fault: (typeof faults)[number]): number | false => faults.includes(fault) && faultBudget;
  const choices: ActorSpec['choices'] = {
    ...editChoices(params),
    ...(faults.includes('crash') && { crash: { role: 'fault', budget: 'crashes' }, restart: {} }),
  };
  const replicas = startingContexts(documents, params).map((input, slot) => [
    ids[slot],
    { machine, input, choices, accepts },
  ]);
  return {
    actors: { ...Object.fromEntries(replicas), [CERTIFIER]: certifierActor(ids) },
    network: unordered({
      duplicate: allowance('duplicate'),
      drop: allowance('drop'),
      partition: allowance('partition'),
      resend: rulesOf(params.flaws).resends,
      label: (message) => labelOf(message as Message),
    }),
    budgets: { edits, cuts, ...(faults.includes('crash') && { crashes: faultBudget }) },
  };
}

/** Deliveries are likelier than edits, or nearly every edit would be concurrent with the cut and little would settle. */
function workloadOf({ replicas, edits, operations, cuts, faults, faultBudget }: LibraryParams): Workload {
  const editing = 0.4 / replicas / Math.max(1, operations.length);
  const weights: Record<string, number> = {
    insert: 2 * editing,
    delete: editing / 2,
    mark: editing,
    unmark: editing,
    propose: (0.4 * cuts) / Math.max(1, edits),
  };
  return {
    steps: edits * replicas + cuts * (3 * replicas + 1) + 2 * faultBudget * faults.length,
    weight: ({ kind, role }) => (role === 'fault' ? editing / 2 : (weights[kind] ?? 1)),
    demands: ['eventually-converges'],
  };
}

async function loadDocuments<TDocument>(library: Library<TDocument>): Promise<Documents> {
  try {
    return new Documents<unknown>(await library.load());
  } catch (error) {
    // Node's code is ERR_MODULE_NOT_FOUND, and that of a loader built on require lacks the prefix.
    const missing = error instanceof Error && 'code' in error && String(error.code).endsWith('MODULE_NOT_FOUND');
    if (!missing || !library.package) throw error;
    const { name, package: wanted } = library;
    throw new WeftError(`Model ${name} needs the package ${wanted}. Install it: npm install --save-dev ${wanted}`, {
      cause: error,
    });
  }
}

/** A model of replicas that run a real CRDT library, each beside a twin that never compacts. */
export function defineLibraryModel<TDocument>(library: Library<TDocument>): Model<LibraryParams, LibraryInput> {
  let loaded: Documents | undefined;
  function documents(): Documents {
    if (!loaded) throw new WeftError(`Model ${library.name} has not loaded its library: await model.prepare() first.`);
    return loaded;
  }
  const machine = replicaMachine(documents);
  return defineModel({
    name: library.name,
    description: library.description,
    params: libraryParams,
    presets,
    async prepare() {
      loaded ??= await loadDocuments(library);
    },
    system: (params) => systemOf(machine, documents(), params),
    properties: (params) => propertiesOf(machine, params),
    view: libraryView,
    describe: describeStep,
    annotate: annotateReplicas,
    simpler: simplerParams,
    workload: workloadOf,
  });
}
