import { describeSquadBehaviour } from '../testing/index.ts';
import { SDK_SETUP } from './testing/setup.ts';

describeSquadBehaviour(SDK_SETUP, (part) => part !== 'memory');
