import { defineModel, type Model, WeftError } from '../../sim/index.ts';
import { Documents } from '../kit/objects/documents.ts';
import { objectHooks } from '../kit/objects/model.ts';
import { faultsWithRestart } from '../kit/objects/params.ts';
import type { Adapter } from './adapters/adapter.ts';
import { libraryFamily, replicatedTypeOf } from './family.ts';
import { type LibraryInput, type LibraryParams, libraryParams, presets, simplerParams } from './params.ts';
import { libraryView } from './view.ts';

export interface Library<TDocument> {
  name: string;
  description?: string;
  /** The npm package to suggest when `load` cannot find it. */
  package?: string;
  /** Runs once, and only when the model is used. */
  load(): Adapter<TDocument> | Promise<Adapter<TDocument>>;
}

async function loadDocuments<TDocument>(library: Library<TDocument>): Promise<Documents> {
  try {
    return new Documents(replicatedTypeOf(await library.load()), { updatesVary: true });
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

type LibraryModel = Model<LibraryParams, LibraryInput>;

function libraryModel<TDocument>(
  library: Library<TDocument>,
  { params, mayReject }: { params: typeof libraryParams; mayReject: boolean },
): LibraryModel {
  let loaded: Documents | undefined;
  function documents(): Documents {
    if (!loaded) throw new WeftError(`Model ${library.name} has not loaded its library: await model.prepare() first.`);
    return loaded;
  }
  return defineModel({
    name: library.name,
    description: library.description,
    params,
    presets,
    async prepare() {
      loaded ??= await loadDocuments(library);
    },
    ...objectHooks({ ...libraryFamily(documents), mayReject }),
    view: libraryView,
    simpler: simplerParams,
  });
}

/**
 * A model of replicas that run a real CRDT library, each beside a twin that never compacts. Its defaults are settled
 * before the adapter is loaded, so they suit one that saves, loads and rejects updates.
 */
export function defineLibraryModel<TDocument>(library: Library<TDocument>): LibraryModel {
  return libraryModel(library, { params: libraryParams.safeExtend({ faults: faultsWithRestart }), mayReject: true });
}

/** Weft's own adapters reject nothing. Restarts multiply the cost of their search, and are left to the preset `wide`. */
export function defineBuiltInLibraryModel<TDocument>(library: Library<TDocument>): LibraryModel {
  return libraryModel(library, { params: libraryParams, mayReject: false });
}
