/** Behind `npm run test:clis`: fetches all that the tests need, then runs them with no network but loopback. */
import { install, isInstalled } from '../../local/bootstrap/install.js';
import { testOffline } from '../../local/bootstrap/offline.js';
import { installClis } from './install.js';

if (!isInstalled()) await install();
await installClis();
await testOffline({
  config: 'vitest.clis.config.ts',
  without: ['mongodb'],
  otherwise: 'The CLIs get dummy keys and a proxy that refuses everything.',
});
