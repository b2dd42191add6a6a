/** Behind `npm run test:sdk`. */
import { install, isInstalled } from '../local/bootstrap/install.js';
import { testOffline } from '../local/bootstrap/offline.js';

if (!isInstalled()) await install();
await testOffline({
  config: 'vitest.sdk.config.ts',
  without: [],
  otherwise: 'The SDK gets a dummy key, a temporary home and a scripted model on loopback.',
});
