import type { TLSSocket } from 'node:tls';
import { SMTPConnection } from 'smtp-server/lib/smtp-connection.js';
import { spellingsOf } from '@/lib/mail/address';
import { proxyRefusal } from './balancer';
import { DataReader } from './data-reader';
import { splitPathCommand } from './path';
import { startsAsProxyHeader } from './proxy-header';
import { recordBadCommand } from './replies';

const STARTS_WITH_ENHANCED_CODE = /^[245]\.\d+\.\d+ /;

/** smtp-server's connection, with what it offers no option for. Its version is pinned for this. */
export class Connection extends SMTPConnection {
  readonly connectedAt = new Date();
  /** When it last did something useful: an accepted message, or a sizeable piece of one. */
  progressAt = performance.now();
  /** From DATA until its reply. */
  receiving = false;
  /** The one that was agreed on. `tlsOptions.version` is only the oldest that has the cipher. */
  tlsVersion?: string;
  /** The envelope of the last transaction in which a command got a 4xx. */
  private deferredEnvelope?: object;
  /** The same for a 5xx. */
  private refusedEnvelope?: object;
  /** While smtp-server itself looks at a command. Our handlers answer later, and record their own refusals. */
  private command?: Buffer;
  /** While a refusal of smtp-server's own is being put on record, and then sent. */
  private refusing?: Promise<void>;

  /** Without the 100 ms that smtp-server waits before each greeting. */
  override init(): void {
    this._socket.allowHalfOpen = true;
    this._socket.prependOnceListener('data', (bytes: Buffer) => {
      if (startsAsProxyHeader(bytes)) void this.refuseProxyHeader();
    });
    this._setListeners(() => this.connectionReady());
  }

  /** A client that hangs up during the handshake is owed nothing. */
  override upgrade(...callbacks: Parameters<SMTPConnection['upgrade']>): void {
    this._socket.allowHalfOpen = false;
    super.upgrade(...callbacks);
  }

  secured(socket: TLSSocket): void {
    socket.allowHalfOpen = true;
    this.tlsVersion = socket.getProtocol() ?? undefined;
  }

  /** A client that has closed its side may still be listening, so ours closes once all that it sent is answered. */
  override _createParser(): DataReader {
    const parser: DataReader = Object.setPrototypeOf(super._createParser(), DataReader.prototype);
    return parser.on('finish', () => this.close());
  }

  override _onCommand(command: Buffer, callback?: () => void): void {
    this.command = command;
    super._onCommand(command, callback);
    this.command = undefined;
  }

  /** smtp-server passes through here between one command and the next. */
  override _whenWritable(next: () => void): void {
    if (this.refusing) void this.refusing.then(() => super._whenWritable(next));
    else super._whenWritable(next);
  }

  /** Lets a reply choose its own enhanced code, where smtp-server has one for each basic code. */
  override send(code: number, data?: string | string[] | null, context?: string | false): void {
    if (code === 451 || code === 452) this.deferredEnvelope = this.session.envelope;
    // Commands that were pipelined behind a deferred one are out of order through our fault, which must not be a 5xx.
    else if (code === 503 && this.deferredEnvelope === this.session.envelope)
      return this.send(451, '4.3.0 An earlier command was deferred, please try again later');
    else if (code >= 500 && this.holdsUntilRecorded(code, data, context)) return;
    // Routine replies leave together at the end of the event loop's turn (RFC 2920 section 3.2). Any other may be
    // followed at once by TLS or by a hang-up.
    const socket = this._socket;
    if (code !== 250 && code !== 354) socket.uncork();
    else if (!socket.writableCorked) {
      socket.cork();
      setImmediate(() => socket.uncork());
    }
    // smtp-server writes only to an "open" socket, which a half-closed one is not.
    if (!socket.readable)
      Object.defineProperty(socket, 'readyState', { value: socket.writable ? 'open' : 'closed', configurable: true });
    super.send(code, data, typeof data === 'string' && STARTS_WITH_ENHANCED_CODE.test(data) ? false : context);
  }

  /** smtp-server refuses some legal addresses and respells domains, so it is left only the parameters. */
  override _parseAddressCommand(name: string, command: Buffer | string) {
    const path = splitPathCommand(String(command));
    const parsed = path && super._parseAddressCommand(name, `${path.verb}:<>${path.parameters}`);
    if (!parsed) return false;
    parsed.address = name === 'rcpt to' ? this.asFirstSpelled(path.address) : path.address;
    return parsed;
  }

  /** Leaves the size and the other limits to our handlers, which put each refusal on record. */
  override _validateMailParams(...parsed: Parameters<SMTPConnection['_validateMailParams']>) {
    const problem = super._validateMailParams(...parsed);
    return problem?.code === 552 ? null : problem;
  }

  /** A recipient that comes again in its domain's other spelling is still one recipient. */
  private asFirstSpelled(recipient: string): string {
    const [, other] = spellingsOf(recipient);
    const position = other ? this._rcptIndex.get(other.toLowerCase()) : undefined;
    return position === undefined ? recipient : (this.session.envelope.rcptTo[position]?.address ?? recipient);
  }

  private holdsUntilRecorded(...reply: Parameters<Connection['send']>): boolean {
    const [code, text] = reply;
    const { command, session } = this;
    // What was pipelined behind a refused command is out of order, but no refusal of its own.
    const isAftermath = code === 503 && this.refusedEnvelope === session.envelope;
    if (code !== 500) this.refusedEnvelope = session.envelope;
    const recording = command && !isAftermath && recordBadCommand(session, String(command), code, String(text));
    if (!recording) return false;
    this.refusing = recording.then(() => {
      this.refusing = undefined;
      this.send(...reply);
    });
    return true;
  }

  /** Read as commands, the header would put every later reply out of step. */
  private async refuseProxyHeader(): Promise<void> {
    if (this._parser) this._parser.isClosed = true;
    const message = 'A PROXY header is not expected from this address, please try again later';
    const reply = await proxyRefusal('untrusted_proxy', this.remoteAddress, message);
    this.send(reply.responseCode, reply.message);
  }
}
