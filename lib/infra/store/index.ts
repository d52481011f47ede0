import { config } from '@/lib/infra/config';
import { singleton } from '@/lib/infra/singleton';
import type { StreamedMessage } from '@/lib/mail/parsed-email';
import { folderStore } from './folder-store';

export const store = singleton('store', () => {
  const location = config().store;
  if (location.kind !== 'folder') throw new Error('MAILSLOT_STORE must be a folder.');
  return folderStore(location.path);
});

export const streamedBlob = (key: string, size: number): StreamedMessage => ({
  size,
  read: (start, end) => store().read(key, start, end),
});
