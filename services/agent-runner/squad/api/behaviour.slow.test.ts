import { describeSquadBehaviour } from '../testing/index.ts';
import { startApiRig } from './testing/rig.ts';

describeSquadBehaviour(await startApiRig(), (part) => part !== 'work');
