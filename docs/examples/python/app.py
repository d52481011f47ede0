import hashlib
import hmac
import json
import os
import re
import sqlite3
import time
from contextlib import closing
from urllib.request import urlopen

from flask import Flask, request

SECRET = os.environ["WEBHOOK_SECRET"].encode()

app = Flask(__name__)


def is_from_mailslot(body: bytes, header: str) -> bool:
    match = re.fullmatch(r"t=([0-9]{1,15})((?:,\w+=\w+)+)", header, re.ASCII)
    if not match or abs(time.time() - int(match[1])) > 300:
        return False
    digest = hmac.new(SECRET, f"{match[1]}.".encode() + body, hashlib.sha256).hexdigest()
    # There are two signatures while a rotation overlaps.
    return any(hmac.compare_digest(f"v1={digest}", given) for given in match[2].split(","))


def download(url: str) -> bytes:
    with urlopen(url, timeout=8) as response:
        return response.read()


@app.post("/api/inbound")
def inbound():
    if not is_from_mailslot(request.get_data(), request.headers.get("X-MLND-Signature", "")):
        return "The signature is wrong or too old.", 401
    data = request.get_json()["data"]
    email = data["email"]

    # Download first, so that the transaction never waits for the network.
    text = json.loads(download(email["content_url"])).get("text")
    files = [(email["id"], file.get("file_name"), download(file["download_url"])) for file in email["attachments"]]

    # An exception rolls back the key with the work. Flask then answers 500, and Mailslot tries again.
    with closing(sqlite3.connect(os.environ["DATABASE_FILE"])) as db, db:
        claim = db.execute("INSERT INTO handled_webhook VALUES (?) ON CONFLICT DO NOTHING", [data["idempotency_key"]])
        if claim.rowcount:
            sender = email["headers"].get("from", {}).get("address")
            subject = email["headers"].get("subject")
            db.execute("INSERT INTO ticket VALUES (?, ?, ?, ?)", [email["id"], sender, subject, text])
            db.executemany("INSERT INTO ticket_file VALUES (?, ?, ?)", files)
    return "", 204
