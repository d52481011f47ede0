import { churned } from '@/lib/infra/buffer-churn';
import { config, type StoreLocation } from '@/lib/infra/config';
import { singleton } from '@/lib/infra/singleton';
import type { StreamedMessage } from '@/lib/mail/parsed-email';
import { folderStore } from './folder-store';
import { s3Store } from './s3-store';
import type { Store } from './store-type';

export const openStore = (location: StoreLocation): Store =>
  location.kind === 'folder' ? folderStore(location.path) : s3Store(location, config().s3);

export const store = singleton('store', () => openStore(config().store));

export const streamedBlob = (key: string, size: number): StreamedMessage => ({
  size,
  async *read(start, end) {
    for await (const chunk of store().read(key, start, Math.min(end, size))) {
      churned(chunk.length);
      yield chunk;
    }
  },
});
