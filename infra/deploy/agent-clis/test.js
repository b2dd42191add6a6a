/** The script of `npm run test:clis`. It fetches what the tests need, then runs them with only loopback. */
import { install, isInstalled } from '../../stack/bootstrap/install.js';
import { testOffline } from '../../stack/bootstrap/offline.js';
import { installClis } from './install.js';

if (!isInstalled()) await install();
await installClis();
await testOffline({
  project: 'clis',
  without: ['mongodb'],
  otherwise: 'The CLIs get dummy keys and a proxy that refuses everything.',
});
