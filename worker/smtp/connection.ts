import { SMTPConnection } from 'smtp-server/lib/smtp-connection.js';
import { DataReader } from './data-reader';

const STARTS_WITH_ENHANCED_CODE = /^[245]\.\d+\.\d+ /;

/** smtp-server's connection, with what it offers no option for. Its version is pinned for this. */
export class Connection extends SMTPConnection {
  readonly connectedAt = new Date();
  /** When it last did something useful: an accepted message, or a sizeable piece of one. */
  progressAt = performance.now();
  /** From DATA until its reply. */
  receiving = false;
  /** The envelope of the last transaction in which a command got a 4xx. */
  private deferredEnvelope?: object;

  /** Without the 100 ms that smtp-server waits before each greeting. */
  override init(): void {
    this._setListeners(() => this.connectionReady());
  }

  override _createParser(): DataReader {
    return Object.setPrototypeOf(super._createParser(), DataReader.prototype);
  }

  /** Lets a reply choose its own enhanced code, where smtp-server has one for each basic code. */
  override send(code: number, data?: string | string[] | null, context?: string | false): void {
    if (code === 451 || code === 452) this.deferredEnvelope = this.session.envelope;
    // Commands that were pipelined behind a deferred one are out of order through our fault, which must not be a 5xx.
    else if (code === 503 && this.deferredEnvelope === this.session.envelope)
      return this.send(451, '4.3.0 An earlier command was deferred, please try again later');
    // Routine replies leave together at the end of the event loop's turn (RFC 2920 section 3.2). Any other may be
    // followed at once by TLS or by a hang-up.
    const socket = this._socket;
    if (code !== 250 && code !== 354) socket.uncork();
    else if (!socket.writableCorked) {
      socket.cork();
      setImmediate(() => socket.uncork());
    }
    super.send(code, data, typeof data === 'string' && STARTS_WITH_ENHANCED_CODE.test(data) ? false : context);
  }

  /** Scanners and scripts leave out the angle brackets, which Postfix and Exim forgive. */
  override _parseAddressCommand(name: string, command: Buffer | string) {
    return super._parseAddressCommand(name, String(command).replace(/^([^:]*:)\s*([^\s<>]+)(?=\s|$)/, '$1<$2>'));
  }

  /** Leaves the size and the other limits to our handlers, which put each refusal on record. */
  override _validateMailParams(...parsed: Parameters<SMTPConnection['_validateMailParams']>) {
    const problem = super._validateMailParams(...parsed);
    return problem?.code === 552 ? null : problem;
  }
}
