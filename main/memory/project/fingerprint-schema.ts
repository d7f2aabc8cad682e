import * as z from 'zod';
import { type Fingerprint, isFingerprint } from '../../platform/fingerprint.ts';

/** In a file of its own, so that a short command can open a project without loading the schema library. */
export const fingerprintSchema = z.custom<Fingerprint>(isFingerprint);
