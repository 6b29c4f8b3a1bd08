export { z } from 'zod';
export { trusted } from './kernel/purity.ts';
export { type ActorSpec, actor, type Choice } from './model/actor.ts';
export type { Annotation } from './model/annotations.ts';
export { call, type Effect, loseInbox, reply, send, signal } from './model/effects.ts';
export { WeftError } from './model/errors.ts';
export { messages } from './model/messages.ts';
export type { Run } from './model/model.ts';
export { defineModel, type Model, type SignalTotals, type StepRecord, type SystemSpec } from './model/model.ts';
export { causal, fifo, type Network, unordered } from './model/network.ts';
export {
  type Answer,
  always,
  each,
  eachPair,
  eventually,
  happens,
  leadsTo,
  never,
  type Property,
  some,
  sometimes,
} from './model/properties.ts';
export type { Report } from './model/report.ts';
export type { LogEntry, Scenario, Step } from './model/scenario.ts';
export type { ActorState, StateOf, SystemState } from './model/state.ts';
export type { ScriptedRun, Workload } from './model/workload.ts';
