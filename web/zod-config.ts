import { z } from 'zod';

// Zod compiles parsers with `new Function`, which the gateway's content security policy forbids.
z.config({ jitless: true });
