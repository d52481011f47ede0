import { db } from '@/lib/infra/db';

export const hasUsers = async () => (await db().user.findFirst({ select: { id: true } })) !== null;
