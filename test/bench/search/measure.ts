// One measurement in a process of its own, so that peak memory and warm-up are its alone.
import marks from '../../../models/marks/marks.model.ts';
import twoPhase from '../../../models/two-phase/two-phase.model.ts';
import { check } from '../../../sim/check/check.ts';
import { configure } from '../../../sim/model/configure.ts';
import { naiveSearch } from '../../oracle/naive.ts';
import { walkWithXstateGraph } from './xstate-graph.ts';

const { tool, model, params, options, limit } = JSON.parse(process.argv[2]);
const configuration = configure({ marks, 'two-phase': twoPhase }[model], { params });
const tools = {
  weft: () => check(configuration, { probe: false, ...options }),
  naive: () => ({ states: naiveSearch(configuration, limit).nodes.length }),
  'xstate/graph': () => ({ states: walkWithXstateGraph(params.managers) }),
};

const startedAt = performance.now();
const { states, verdict, bound, depth } = await tools[tool]();
const seconds = (performance.now() - startedAt) / 1000;
console.log(JSON.stringify({ states, verdict, bound, depth, seconds, bytes: process.resourceUsage().maxRSS * 1024 }));
