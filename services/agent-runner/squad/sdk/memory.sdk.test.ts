/** The longest part of the suite has a file of its own, so that it runs beside the rest. */
import { describeSquadBehaviour } from '../testing/index.ts';
import { SDK_RIG } from './testing/rig.ts';

describeSquadBehaviour(SDK_RIG, (part) => part === 'memory');
