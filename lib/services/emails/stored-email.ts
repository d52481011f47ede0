/** The facts of acceptance that processing needs. */
export interface StoredEmail {
  id: string;
  receivedAt: Date;
  mailFrom: string;
  recipients: string[];
  sizeBytes: number;
  clientIp: string | null;
  helo: string | null;
  blobKey: string | null;
}

export type MessageLocation = Pick<StoredEmail, 'id' | 'sizeBytes' | 'blobKey'>;
