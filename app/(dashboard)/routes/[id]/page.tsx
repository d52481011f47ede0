import { RouteScreen } from '@/components/routes/route-screen';

export const metadata = { title: 'Route' };

export default async function RoutePage({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  return <RouteScreen key={id} id={id} />;
}
