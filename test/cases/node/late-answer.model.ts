// check => 1
// The directory is there before its maker hears so: the other process can see it and return first. Weft finds this once the word "kill" is in the code.
import { always } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'late-answer',
  code: new URL('./late-answer.app.mjs', import.meta.url),
  processes: { a: 'publish', b: 'look' },
  properties: [
    always(
      'acknowledged-first',
      (state) => state.actor('b').context.value !== true || state.actor('a').value === 'returned',
    ),
  ],
});
