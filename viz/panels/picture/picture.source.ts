import type { PanelSource } from '../../panel.ts';

const source: PanelSource<string> = {
  id: 'picture',
  tab: () => 'Picture',
  order: 1,
  appliesTo: ({ configuration }) => configuration.model.picture !== undefined,
  compute({ configuration: { model, parsed }, frames, system }, frame) {
    const { state, vector } = frames[frame];
    const picture = system.hasStarted(vector) ? model.picture?.(state, parsed) : 'The first step picks a start.';
    if (typeof picture === 'string') return picture;
    throw new Error(`The picture() of model ${model.name} must return SVG markup or text, as a string.`);
  },
};

export default source;
