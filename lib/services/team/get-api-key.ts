import type { ApiKey } from '@/lib/contracts/team';
import { db } from '@/lib/infra/db';
import { findApiKey, toApiKey } from './api-key-rows';

export const getApiKey = async (id: string): Promise<ApiKey> => toApiKey(await findApiKey(db(), id));
