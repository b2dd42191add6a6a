/** The script of `npm run test:sdk`. */
import { install, isInstalled } from '../../stack/bootstrap/install.js';
import { testOffline } from '../../stack/bootstrap/offline.js';

if (!isInstalled()) await install();
await testOffline({
  project: 'sdk',
  without: [],
  otherwise: 'The SDK gets a dummy key, a temporary home and a scripted model on loopback.',
});
