import type { FormatName } from '@/lib/contracts/webhook-fields';
import type { Format } from '@/lib/webhook/event';
import { mailland } from './mailland';

export const formats: Record<FormatName, Format> = { mailland };
