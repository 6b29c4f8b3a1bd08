import { memo } from '../../kit/common/memo.ts';
import { type Read, read } from '../document/read.ts';
import type { ReplicaContext } from './context.ts';
import { current } from './durable.ts';

const cachedRead = memo(read);

/** What the replica shows its user. */
export const subjectRead = ({ durable }: ReplicaContext): Read => cachedRead(current(durable).document);

/** What it would show had it never compacted. */
export const twinRead = ({ ghost }: ReplicaContext): Read => cachedRead(ghost.twin);
