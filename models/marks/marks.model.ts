import { defineMarksModel } from './define.ts';

export default defineMarksModel({
  name: 'marks',
  description: 'Replicas edit formatted text and collect its dead characters at certified cuts.',
});
