/** The server that handed us an email, and the name that it greeted with. */
export interface SmtpClient {
  ip: string;
  helo: string;
}
