import { DomainsScreen } from '@/components/domains/domains-screen';

export const metadata = { title: 'Domains' };

export default function DomainsPage() {
  return <DomainsScreen />;
}
