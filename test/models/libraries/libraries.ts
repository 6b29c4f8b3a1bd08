import * as automerge from '@automerge/automerge';
import * as loro from 'loro-crdt';
import * as yjs from 'yjs';
import type { Adapter } from '../../../models/libraries/adapters/adapter.ts';
import { automergeAdapter } from '../../../models/libraries/adapters/automerge.ts';
import { loroAdapter } from '../../../models/libraries/adapters/loro.ts';
import { yjsAdapter } from '../../../models/libraries/adapters/yjs.ts';

export const ADAPTERS: [string, Adapter<unknown>][] = [
  ['yjs', yjsAdapter(yjs)],
  ['loro', loroAdapter(loro)],
  ['automerge', automergeAdapter(automerge)],
];
