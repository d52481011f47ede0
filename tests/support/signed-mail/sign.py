"""Writes mail.json: test mail signed by dkimpy, so that our verifier is tested against another implementation.

Run it only to change the samples. It needs openssl and Debian's python3-dkim, python3-authres and python3-nacl.
The private keys are made afresh and thrown away.
"""

import base64
import json
import pathlib
import subprocess

import dkim
import nacl.signing


def openssl(*arguments, given=None):
    return subprocess.run(["openssl", *arguments], input=given, capture_output=True, check=True).stdout


RSA = openssl("genrsa", "-traditional", "2048")
ED25519 = nacl.signing.SigningKey.generate()
SIGNED_HEADERS = [b"from", b"to", b"subject", b"date", b"message-id"]


def message(author):
    return (
        f"From: Ada <ada@{author}>\r\nTo: support@example.com\r\nSubject: Wrong invoice\r\n"
        "Date: Tue, 5 Jan 2027 09:12:31 +0000\r\nMessage-ID: <invoice@example.org>\r\n\r\n"
        "The total is off by ten.\r\n"
    ).encode()


def sign(mail, domain, selector=b"rsa", key=RSA, **options):
    return dkim.sign(mail, selector, domain.encode(), key, include_headers=SIGNED_HEADERS, **options) + mail


def seal(mail, forwarder, findings):
    mail = f"Authentication-Results: mx.{forwarder}; {findings}\r\n".encode() + mail
    arc_set = dkim.arc_sign(
        mail, b"rsa", forwarder.encode(), RSA, f"mx.{forwarder}".encode(), include_headers=list(SIGNED_HEADERS)
    )
    return b"".join(arc_set) + mail


def findings(result):
    return f"spf={result} smtp.mailfrom=ada@strict.example; dmarc={result} header.from=strict.example"


relaxed, strict = message("relaxed.example"), message("strict.example")
sealed_by_stranger = seal(strict, "stranger.example", findings("pass"))
mail = {
    "unsigned": strict,
    "rsa": sign(strict, "strict.example", canonicalize=(b"relaxed", b"relaxed")),
    "simple": sign(strict, "strict.example", canonicalize=(b"simple", b"simple")),
    "ed25519": sign(
        strict, "strict.example", b"ed", base64.b64encode(bytes(ED25519)), signature_algorithm=b"ed25519-sha256"
    ),
    "sha1": sign(strict, "strict.example", signature_algorithm=b"rsa-sha1"),
    "withLength": sign(strict, "strict.example", length=True),
    "subdomainOfStrict": sign(strict, "mail.strict.example"),
    "subdomainOfRelaxed": sign(relaxed, "mail.relaxed.example"),
    "byStranger": sign(strict, "stranger.example"),
    "byAuthorAndStranger": sign(sign(strict, "strict.example"), "stranger.example"),
    "sealedByGoogle": seal(strict, "google.com", findings("pass")),
    "sealedByMicrosoft": seal(strict, "microsoft.com", findings("pass")),
    "forgerySealedByGoogle": seal(strict, "google.com", findings("fail")),
    "sealedByStranger": sealed_by_stranger,
    "sealedByGoogleThenStranger": seal(
        seal(strict, "google.com", findings("fail")), "stranger.example", "arc=pass; " + findings("pass")
    ),
}
keys = {
    "rsa": "v=DKIM1; k=rsa; p=" + base64.b64encode(openssl("rsa", "-pubout", "-outform", "DER", given=RSA)).decode(),
    "ed": "v=DKIM1; k=ed25519; p=" + base64.b64encode(bytes(ED25519.verify_key)).decode(),
}
samples = {"keys": keys, "mail": {name: raw.decode() for name, raw in mail.items()}}
pathlib.Path(__file__).with_name("mail.json").write_text(json.dumps(samples, indent=2) + "\n")
