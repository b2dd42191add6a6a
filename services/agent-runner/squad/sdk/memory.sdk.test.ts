/** The longest part of the suite has a file of its own, so that it runs beside the rest. */
import { describeSquadBehaviour } from '../testing/index.ts';
import { SDK_SETUP } from './testing/setup.ts';

describeSquadBehaviour(SDK_SETUP, (part) => part === 'memory');
