// A message between a program and the network. One with a string `type` travels as it is, so machines can read it.
import { FAULT } from '../../kernel/survey.ts';
import type { AnyEvent } from '../../model/state.ts';
import { type Packed, pack, unpack } from './runtime/packing.ts';

const WRAPPER = 'data';

export const isInternal = ({ type }: AnyEvent): boolean => type.startsWith('process.') || type === FAULT;

export function toEvent(message: Packed): AnyEvent {
  const value = unpack(message) as AnyEvent | undefined;
  const isEvent = typeof value?.type === 'string' && value.type !== WRAPPER && !isInternal(value);
  return isEvent ? value : { type: WRAPPER, wrapped: value };
}

export function fromEvent(event: AnyEvent): Packed {
  return pack(event.type === WRAPPER && 'wrapped' in event ? event.wrapped : event);
}
