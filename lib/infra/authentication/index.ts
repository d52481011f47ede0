export { authenticate, type AuthenticationOutcome, type AuthenticationRequest } from './authenticate';
export { authenticationFacts, type AuthenticationFacts } from './authentication-facts';
export { verifySignatures, type SignatureResults } from './verify-signatures';
