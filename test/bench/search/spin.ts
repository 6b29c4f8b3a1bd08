import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The state space of models/two-phase: one process, one d_step an action, and no step that changes nothing. */
function promela(managers) {
  const all = Array.from({ length: managers }, (_, index) => index);
  const any = (state) => all.map((m) => `manager[${m}] == ${state}`).join(' || ');
  const steps = [
    `coordinator == WORKING && ${all.map((m) => `noted${m}`).join(' && ')} -> coordinator = COMMITTED`,
    'coordinator == WORKING -> coordinator = ABORTED',
    ...all.flatMap((m) => [
      `coordinator == WORKING && voted${m} && !noted${m} -> noted${m} = 1`,
      `manager[${m}] == WORKING -> manager[${m}] = PREPARED; voted${m} = 1`,
      `manager[${m}] == WORKING -> manager[${m}] = ABORTED`,
      `coordinator == COMMITTED && manager[${m}] != COMMITTED -> manager[${m}] = COMMITTED`,
      `coordinator == ABORTED && manager[${m}] != ABORTED -> manager[${m}] = ABORTED`,
    ]),
    `(${any('COMMITTED')}) && (${any('ABORTED')}) -> assert(false)`,
  ];
  return [
    ...['WORKING', 'PREPARED', 'COMMITTED', 'ABORTED'].map((name, value) => `#define ${name} ${value}`),
    `byte coordinator, manager[${managers}];`,
    `bit ${all.map((m) => `voted${m}, noted${m}`).join(', ')};`,
    'active proctype twoPhase() {',
    'end: do',
    ...steps.map((step) => `  :: d_step { ${step} }`),
    '  od',
    '}',
  ].join('\n');
}

export const hasSpin = () => !spawnSync('spin', ['-V']).error && !spawnSync('gcc', ['--version']).error;

/** Compiles the verifier once, and returns a function that runs and measures it. */
export function compileSpin(folder, managers, tableBits) {
  writeFileSync(join(folder, 'two-phase.pml'), promela(managers));
  execFileSync('spin', ['-a', 'two-phase.pml'], { cwd: folder });
  execFileSync('gcc', ['-O2', '-DSAFETY', '-DNOREDUCE', '-w', '-o', 'pan', 'pan.c'], { cwd: folder });
  return () => {
    const output = execFileSync('./pan', [`-w${tableBits}`], { cwd: folder, encoding: 'utf8' });
    const figure = (pattern) => Number(pattern.exec(output)[1]);
    if (figure(/errors: (\d+)/) !== 0) throw new Error(output);
    return {
      states: figure(/(\S+) states, stored/),
      seconds: figure(/elapsed time (\S+) seconds/),
      bytes: figure(/(\S+)\s+total actual memory usage/) * 2 ** 20,
    };
  };
}
