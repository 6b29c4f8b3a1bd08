// Usage: tsx test/bench/editing.ts [TRACE]. Without a trace, it makes one up.
import { generateTrace } from '../../notebooks-md/editing/generate.ts';
import { replayTrace } from '../../notebooks-md/editing/replay.ts';
import { readTrace } from '../../notebooks-md/editing/trace.ts';

const OPTIONS = { cuts: 10, density: 100 };
const MEMORY_LIMIT = 1e9;

const [path] = process.argv.slice(2);
const trace = path ? readTrace(path) : generateTrace(260_000);

function measure(share: number) {
  const patches = trace.patches.slice(0, Math.round(trace.patches.length * share));
  const start = process.cpuUsage();
  replayTrace(share === 1 ? trace : { startContent: trace.startContent, patches }, OPTIONS);
  const { user, system } = process.cpuUsage(start);
  return { edits: patches.length, time: user + system };
}

// Once unmeasured, so that the shortest run does not pay for the compiler.
measure(1 / 8);
const runs = [1 / 8, 1 / 4, 1 / 2, 1].map(measure);
const [first] = runs;
const times = (ratio: number) => `${ratio.toFixed(2)}x`.padStart(12);

console.log(`${OPTIONS.cuts} cuts, ${OPTIONS.density} marks per 1,000 characters, with the twin`);
console.log(['edits', 'length', 'CPU time', 'an edit'].map((heading) => heading.padStart(12)).join(''));
for (const { edits, time } of runs) {
  const [longer, slower] = [edits / first.edits, time / first.time];
  console.log(edits.toLocaleString('en-US').padStart(12) + times(longer) + times(slower) + times(slower / longer));
}
const peak = process.resourceUsage().maxRSS * 1024;
console.log(`Peak resident memory: ${Math.round(peak / 1e6)} MB, ${(peak / MEMORY_LIMIT).toFixed(2)} of 1 GB`);
