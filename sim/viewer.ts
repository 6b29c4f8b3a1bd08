// All that the viewer takes from sim. It is no entry of the package. The page and its worker both import this file,
// and the viewer's build gives each only the modules whose exports it uses, so the page does not load the engine.
export type { Place } from './actors/process/runtime/bundle.ts';
export { placeOfStep, wordWaits } from './actors/process/sentences.ts';
export { type ProcessCode, type ProcessContext, wordPlace } from './actors/process/state.ts';
export { check } from './check/check.ts';
export { simulate } from './check/simulate.ts';
export { DISK_CALLS, type DiskCall } from './devices/disk/calls.ts';
export type { DiskContext } from './devices/disk/disk.ts';
export { contentsOf, type Loss, lossesBetween } from './devices/disk/losses.ts';
export { PAGE, pagesOf } from './devices/disk/pages.ts';
export { wordInode, wordRemains } from './devices/disk/sentences.ts';
export { syscall } from './devices/disk/syscalls.ts';
export {
  closeAll,
  type Directory,
  FIRST_VOLUME,
  type File,
  isDirectory,
  tree,
  type Volume,
} from './devices/disk/volume.ts';
export { hostOf } from './devices/hosts.ts';
export { showClone } from './devices/origin/clones.ts';
export type { OriginContext } from './devices/origin/origin.ts';
export type { Records } from './devices/store/store.ts';
export { isQuoted, printable, shortPath, wordBytes, wordDuration } from './devices/wording.ts';
export { STRATEGIES } from './explore/random/strategies.ts';
export * as publicApi from './index.ts';
export type { Action, Move } from './kernel/actions.ts';
export { mapLeaves } from './kernel/codec.ts';
export { isStill } from './kernel/deadlock.ts';
export { sameJson } from './kernel/json.ts';
export { Judge } from './kernel/judge.ts';
export type { Frame, Trace, Violation } from './kernel/trace.ts';
export { type Configuration, configure } from './model/configure.ts';
export { isWeftError, type ModelError, matchName, messageOf, resolveName, WeftError } from './model/errors.ts';
export { type Shape as ParamShape, validate } from './model/input.ts';
export { LIMITS } from './model/limits.ts';
export type { AnyModel, Params } from './model/model.ts';
export { defaultsOf } from './model/params.ts';
export { count } from './model/printable.ts';
export { isLiveness, needsNaming } from './model/properties.ts';
export type { Control, Progress, Verdict } from './model/report.ts';
export { SCENARIO_FORMAT, type Scenario, type Step } from './model/scenario.ts';
export type { ActorState, ChildState, SystemState } from './model/state.ts';
export { isMachine } from './model/validate.ts';
export type { ActionName } from './model/workload.ts';
export {
  type Build,
  type Host,
  type HostedModel,
  type HostedScenario,
  type HostNews,
  modelNamed,
  SHARED_GLOBAL,
  type SHARED_MODULES,
} from './node/viewer/host.ts';
export { LONG_RUN } from './report/annotations.ts';
export { changesIn, fieldsOf, membersOf, signalText } from './report/changes.ts';
export { causalPast, type Diagram, diagramOf, type Leg, notesAt } from './report/diagram/diagram.ts';
export { type Layout, layOut, NODE_RADIUS, xAt } from './report/diagram/layout.ts';
export { legendOf, SAMPLE_SIZE } from './report/diagram/legend.ts';
export { idleLanes, narrowed } from './report/diagram/narrow.ts';
export { laneNameShapes, shapesOf } from './report/diagram/scene.ts';
export { box, type Shape } from './report/diagram/shape.ts';
export { diagramStyle } from './report/diagram/style.ts';
export { toSvg } from './report/export/svg.ts';
export { loopNote, type WordedViolation } from './report/findings.ts';
export { printReport } from './report/print-report.ts';
export { groundsOf, type Reads, readsOf } from './report/reads.ts';
export { PHASES } from './report/wording.ts';
export { parseJson } from './trace/json.ts';
export { migrate } from './trace/migrations/migrate.ts';
export { formatForSaving, parseScenario } from './trace/parse.ts';
export { showingSteps } from './trace/print-error.ts';
export { type Replay, replay } from './trace/replay.ts';
export { shrink } from './trace/shrink/shrink.ts';
export { untriedIn } from './trace/untried.ts';
export { spellAddress } from './trace/words/addresses.ts';
export { brief, clip, collectionOf } from './trace/words/brief.ts';
export { labelOf, sentenceOf, spelledBy, spellState, spellStep } from './trace/words/sentences.ts';
