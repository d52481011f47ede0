import { expect, test } from 'vitest';
import { clientAddress } from '@/cli/client-address';
import { isFitNode } from '@/cli/setup/fit-node.js';

test.each([
  ['203.0.113.9', '198.51.100.1', '203.0.113.9'],
  ['::ffff:203.0.113.9', '', '203.0.113.9'],
  ['10.0.0.1', '', '10.0.0.1'],
  ['::ffff:10.0.0.1', '198.51.100.1', '198.51.100.1'],
  ['10.0.0.1', '192.0.2.66, 198.51.100.1 , 10.0.0.2', '198.51.100.1'],
  ['10.0.0.1', '198.51.100.1:4711', '198.51.100.1'],
  ['10.0.0.1', '[2001:db8::1]:4711', '2001:db8::1'],
  ['10.0.0.1', '192.0.2.66, unknown', '10.0.0.1'],
])('behind proxies in 10.0.0.0/8, a request from %s forwarded for %j is from %s', (peer, forwardedFor, expected) => {
  expect(clientAddress(peer, forwardedFor, ['10.0.0.0/8'])).toBe(expected);
});

test('Node is fit from 22.19, except for 23', () => {
  const versions = ['20.20.2', '22.18.0', '22.19.0', '23.11.1', '24.0.0', '26.1.0'];
  expect(versions.filter(isFitNode)).toEqual(['22.19.0', '24.0.0', '26.1.0']);
});
