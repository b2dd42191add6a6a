import { describeSquadBehaviour } from '../testing/index.ts';

describeSquadBehaviour({
  configure: (modelUrl) => ({
    agents: {
      local: {
        kind: 'api',
        provider: 'openai-compatible',
        base_url: `${modelUrl}/v1`,
        model: 'scripted',
        concurrency: 8,
      },
    },
    role: { agent: 'local' },
  }),
});
