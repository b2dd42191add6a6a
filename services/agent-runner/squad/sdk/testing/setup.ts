import { type DriverSetup, PRICE } from '../../testing/index.ts';

export const SDK_SETUP: DriverSetup = {
  configure: (modelUrl) => ({
    role: { model: 'claude-scripted', env: { ANTHROPIC_BASE_URL: modelUrl } },
    // The SDK builds its requests differently for a model that it knows.
    squad: { director: { model: 'sonnet', price: PRICE } },
  }),
  env: { ANTHROPIC_API_KEY: 'dummy-key-of-the-runner' },
  callsPerLongTurn: 10,
};
