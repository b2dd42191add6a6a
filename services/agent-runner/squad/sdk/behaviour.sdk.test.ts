import { describeSquadBehaviour } from '../testing/index.ts';
import { SDK_RIG } from './testing/rig.ts';

describeSquadBehaviour(SDK_RIG, (part) => part !== 'memory');
